import * as vscode from 'vscode';
import { WinnowError } from '../../../shared/core/base/errors.ts';
import { clip } from '../../../shared/core/base/text.ts';
import { planFix } from '../placement/fix.ts';
import { fileInRepository } from '../placement/paths.ts';
import { splitLines } from '../placement/pattern.ts';
import { replacementLines } from '../placement/pin.ts';
import { DIAGNOSTIC_SOURCE, hasFix } from './annotations.ts';
import type { Board, Mark } from './board.ts';
import { editorUri } from './choose.ts';
import { notify } from './messages.ts';

const LONGEST_TITLE = 50;

/** The actions carry commands rather than edits, so that the code is checked at the moment of applying. */
export function quickFixes(board: Board): vscode.CodeActionProvider {
  return {
    provideCodeActions(document, range, context) {
      const marks = board
        .marksIn(document.uri)
        .filter((mark) => mark.pin.state !== 'applied')
        .filter((mark) => mark.range.start.line <= range.end.line && mark.range.end.line >= range.start.line);
      return marks.flatMap((mark) => {
        const action = (name: string, command: string): vscode.CodeAction => {
          const title = marks.length > 1 ? `${name} (${clip(mark.issue.title, LONGEST_TITLE)})` : name;
          const made = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
          made.command = { title, command, arguments: [{ root: mark.root, id: mark.issue.id }] };
          made.diagnostics = context.diagnostics.filter(
            ({ source, range }) => source === DIAGNOSTIC_SOURCE && range.isEqual(mark.range),
          );
          return made;
        };
        const dismiss = action('Winnow: Dismiss issue…', 'winnow.dismiss');
        return hasFix(mark) ? [action('Winnow: Apply suggested fix', 'winnow.applyFix'), dismiss] : [dismiss];
      });
    },
  };
}

export async function applyFix(board: Board, mark: Mark): Promise<void> {
  if (!hasFix(mark)) return;
  const document = await vscode.workspace.openTextDocument(mark.uri);
  const { issue, pin } = mark;
  const plan = planFix(
    issue,
    pin,
    splitLines(document.getText()),
    document.eol === vscode.EndOfLine.CRLF ? '\r\n' : '\n',
  );
  if ('refusal' in plan) return notify('unsure', plan.refusal);
  const { start, end } = plan.edit.range;
  const edit = new vscode.WorkspaceEdit();
  edit.replace(mark.uri, new vscode.Range(start.line, start.character, end.line, end.character), plan.edit.text);
  if (!(await vscode.workspace.applyEdit(edit))) {
    throw new WinnowError(
      'edit_refused',
      'The editor did not take the fix. The file may be read-only, or have just changed.',
    );
  }
  board.setPin(document, mark, { ...pin, length: replacementLines(issue).length, state: 'applied' });
}

export async function askDismissalReason({ issue }: Mark): Promise<string | undefined> {
  const reason = await vscode.window.showInputBox({
    title: `Dismiss: ${clip(issue.title, LONGEST_TITLE * 2)}`,
    prompt: 'Why is this not a problem? Later reviews see the reason, and hold back issues like it.',
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? null : 'Give a reason.'),
  });
  return reason?.trim() || undefined;
}

export async function openFile(root: string, path: string, line: number): Promise<void> {
  const file = await fileInRepository(root, path);
  if (!file) return notify('unsure', `${path} is not a file of the working tree.`);
  const start = new vscode.Position(Math.max(0, line - 1), 0);
  await vscode.commands.executeCommand('vscode.open', await editorUri(file), besideResults(start));
}

export async function reveal(mark: Mark): Promise<void> {
  // Opening the file may move the mark, so its range is read afterwards.
  const document = await vscode.workspace.openTextDocument(mark.uri);
  await vscode.window.showTextDocument(document, besideResults(mark.range.start));
}

/** Opens in a group that does not have the results on top, so that they stay in view. */
function besideResults(position: vscode.Position): vscode.TextDocumentShowOptions {
  const group = vscode.window.tabGroups.all.find(
    ({ activeTab }) => !(activeTab?.input instanceof vscode.TabInputWebview),
  );
  return { viewColumn: group?.viewColumn ?? vscode.ViewColumn.Beside, selection: new vscode.Range(position, position) };
}
