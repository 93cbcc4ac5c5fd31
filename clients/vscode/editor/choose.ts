// What the user is asked before a review.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { WinnowError } from '../../../shared/core/base/errors.ts';
import { count } from '../../../shared/core/base/text.ts';
import type { Mode } from '../connection/review-request.ts';
import { asOpened, repositoryRoot } from '../placement/paths.ts';

/** The part of the built-in Git extension that is used. */
interface GitExtension {
  enabled: boolean;
  getAPI(version: 1): { repositories: { rootUri: vscode.Uri }[] };
}

const MODE_ITEMS: (vscode.QuickPickItem & { mode: Mode })[] = [
  { mode: 'auto', label: 'Auto-detect', description: 'staged, else unstaged, else the branch' },
  { mode: 'staged', label: 'Staged changes', description: 'what the next commit would hold' },
  { mode: 'uncommitted', label: 'All uncommitted changes', description: 'with untracked files' },
  { mode: 'branch', label: 'Branch against base', description: 'its commits since the merge base' },
  { mode: 'all', label: 'Branch and uncommitted changes', description: 'everything since the merge base' },
];

const workspaceFolders = (): vscode.Uri[] =>
  (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri).filter(({ scheme }) => scheme === 'file');

export async function editorUri(file: string): Promise<vscode.Uri> {
  return vscode.Uri.file(
    await asOpened(
      file,
      workspaceFolders().map(({ fsPath }) => fsPath),
    ),
  );
}

/** The roots of the repositories that the workspace holds or lies in. The active file's comes first. */
export async function workspaceRepositories(): Promise<string[]> {
  const git = vscode.extensions.getExtension<GitExtension>('vscode.git');
  const nested = git?.isActive && git.exports.enabled ? git.exports.getAPI(1).repositories : [];
  // Trust covers the workspace's folders, and not whatever else is open.
  const places = [
    vscode.window.activeTextEditor?.document.uri,
    ...workspaceFolders(),
    ...nested.map(({ rootUri }) => rootUri),
  ]
    .filter((uri) => uri !== undefined)
    .filter((uri) => uri.scheme === 'file' && vscode.workspace.getWorkspaceFolder(uri));
  const roots = await Promise.all(places.map(({ fsPath }) => repositoryRoot(fsPath)));
  return [...new Set(roots.filter((root) => root !== undefined))];
}

/** @param clicked The root of the repository whose button was pressed in the Source Control view. */
export async function chooseRepository(clicked?: vscode.Uri): Promise<string | undefined> {
  const roots = await workspaceRepositories();
  if (!clicked && roots.length > 0) return chooseRoot(roots, 'Which repository?');
  const root = clicked && (await repositoryRoot(clicked.fsPath));
  if (root && roots.includes(root)) return root;
  throw new WinnowError('no_repository', 'Winnow reviews changes in a git repository. Add one to the workspace first.');
}

export async function chooseRoot(roots: string[], placeHolder: string): Promise<string | undefined> {
  if (roots.length < 2) return roots[0];
  const items = roots.map((root) => ({ label: basename(root), description: root }));
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.description;
}

export async function chooseMode(root: string): Promise<Mode | undefined> {
  const options = { title: `Winnow: ${basename(root)}`, placeHolder: 'What should be reviewed?' };
  return (await vscode.window.showQuickPick(MODE_ITEMS, options))?.mode;
}

/** The folder whose settings apply to a repository: itself, or else the part of it that is open. */
export async function settingsScope(root: string): Promise<vscode.Uri> {
  const own = await editorUri(root);
  if (vscode.workspace.getWorkspaceFolder(own)) return own;
  for (const folder of workspaceFolders()) if ((await repositoryRoot(folder.fsPath)) === root) return folder;
  return own;
}

/** Git sees only what is on disk. False if the user backs out. */
export async function offerToSave(root: string, mode: Mode): Promise<boolean> {
  if (mode === 'staged' || mode === 'branch') return true;
  const unsaved: vscode.TextDocument[] = [];
  for (const document of vscode.workspace.textDocuments) {
    const isFile = document.isDirty && document.uri.scheme === 'file';
    if (isFile && (await repositoryRoot(document.uri.fsPath)) === root) unsaved.push(document);
  }
  if (unsaved.length === 0) return true;
  const answer = await vscode.window.showWarningMessage(
    `Save ${count(unsaved.length, 'file')} before the review?`,
    { modal: true, detail: 'Winnow reads files as they are on disk.' },
    'Save and Review',
    'Review Without Saving',
  );
  if (answer !== 'Save and Review') return answer !== undefined;
  for (const document of unsaved) {
    if (document.isDirty && !(await document.save())) {
      throw new WinnowError('not_saved', `${basename(document.fileName)} could not be saved, so nothing was reviewed.`);
    }
  }
  return true;
}
