import * as vscode from 'vscode';
import * as z from 'zod';
import { WinnowError } from '../../shared/core/base/errors.ts';
import { KeyStore } from './connection/key-store.ts';
import { Annotations } from './editor/annotations.ts';
import { Board, EXCERPT_SCHEME, type Mark } from './editor/board.ts';
import { chooseRepository, chooseRoot } from './editor/choose.ts';
import { requireTrust } from './editor/connect.ts';
import { applyFix, openFile, quickFixes, reveal } from './editor/issue-actions.ts';
import { forgetKeys, setKey } from './editor/keys.ts';
import { notify, showFailure } from './editor/messages.ts';
import { PANEL_TYPE, ResultsPanel } from './editor/panel.ts';
import { Reviewer } from './editor/reviewer.ts';

const IssueReference = z.object({ root: z.string(), id: z.string() });

export function activate(context: vscode.ExtensionContext): void {
  const keys = new KeyStore(context.secrets);
  const board = new Board();
  const annotations = new Annotations(board);
  const panel = new ResultsPanel(board, context.extensionUri);
  const reviewer = new Reviewer(context, board, panel);
  // Restoring lasts as long as a review that is still running, which is on the board well before that.
  const restored = Promise.race([
    new Promise((resolve) => board.onChange(resolve, undefined, context.subscriptions)),
    reviewer.restore().catch(showFailure),
  ]);

  /** A comment's button passes its thread. A quick fix or a link passes a reference. */
  const markOf = (target: unknown): Mark => {
    const { root = '', id } = IssueReference.safeParse(target).data ?? {};
    const mark = annotations.markOf(target) ?? board.get(root)?.marks.find(({ issue }) => issue.id === id);
    if (!mark) throw new WinnowError('not_found', 'That issue is no longer open.');
    return mark;
  };

  const command = <Args extends unknown[]>(name: string, run: (...args: Args) => unknown): vscode.Disposable =>
    vscode.commands.registerCommand(`winnow.${name}`, async (...args: Args) => {
      try {
        await run(...args);
      } catch (error) {
        showFailure(error);
      }
    });

  context.subscriptions.push(
    board,
    annotations,
    panel,
    vscode.window.registerWebviewPanelSerializer(PANEL_TYPE, {
      deserializeWebviewPanel: (kept) => restored.then(() => panel.revive(kept)),
    }),
    vscode.languages.registerCodeActionsProvider([{ scheme: 'file' }, { scheme: EXCERPT_SCHEME }], quickFixes(board), {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    command('review', async (clicked?: Pick<vscode.SourceControl, 'rootUri'>) => {
      requireTrust();
      const root = await chooseRepository(clicked?.rootUri);
      if (root) await reviewer.review(root, { again: false });
    }),
    command('reviewAgain', (root: string) => board.get(root) && reviewer.review(root, { again: true })),
    command('showResults', async () => {
      await restored;
      const roots = board.all().map(({ root }) => root);
      if (roots.length === 0)
        notify('good', 'There are no results yet.', [{ title: 'Review Changes', command: 'winnow.review' }]);
      const root = await chooseRoot(roots, 'Whose results?');
      if (root) panel.show(root, { preserveFocus: false });
    }),
    command('clearResults', () => reviewer.clear()),
    command('openIssue', async (target: unknown) => {
      const mark = markOf(target);
      await reveal(mark);
      annotations.expand(mark);
    }),
    command('openFile', (root: string, path: string, line: number) => board.get(root) && openFile(root, path, line)),
    command('applyFix', (target: unknown) => applyFix(board, markOf(target))),
    command('dismiss', (target: unknown) => reviewer.dismiss(markOf(target))),
    command('setAnthropicKey', () => setKey(keys, 'anthropic')),
    command('setServerKey', () => setKey(keys, 'server')),
    command('forgetKeys', () => forgetKeys(keys)),
    command('openSettings', () =>
      vscode.commands.executeCommand('workbench.action.openSettings', '@ext:winnow.winnow'),
    ),
  );
}
