import { readFile, realpath, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { WinnowError } from '../../core/base/errors.ts';
import { type GitContext, git, gitFailed, tryGit } from './git.ts';

export interface Repository {
  /** Runs git on this repository, at the top of its working tree. */
  context: GitContext;
  /** This worktree's own git folder. */
  gitDir: string;
  /** The git folder that all of its worktrees share. */
  commonDir: string;
  /** Null for a bare repository. */
  workTree: string | null;
  indexFile: string;
  objectFormat: string;
  shallow: boolean;
  /** A folder of objects that Winnow made, to be read along with the repository's. */
  moreObjects?: string;
}

export interface Remote {
  name: string;
  url: string;
}

const DESCRIBE = [
  'rev-parse',
  '--absolute-git-dir',
  '--git-common-dir',
  '--show-object-format',
  '--is-shallow-repository',
  '--is-inside-work-tree',
  '--show-cdup',
];

/** The repository that holds the folder, if any. */
export async function findRepository(dir: string): Promise<Repository | undefined> {
  const cwd = await realpath(dir).catch(() => undefined);
  if (cwd === undefined || !(await stat(cwd)).isDirectory()) return undefined;
  const location = explicitLocation(cwd);
  const { ok, stdout, stderr } = await tryGit({ cwd, env: location }, DESCRIBE);
  if (!ok && /not a git repository/i.test(stderr)) return undefined;
  if (!ok) throw gitFailed(DESCRIBE, stderr);
  const [gitDir = '', commonDir = '', objectFormat = '', shallow, inside, up = ''] = stdout.toString().split('\n');
  const workTree = inside === 'true' ? resolve(cwd, up) : null;
  if (workTree && !location.GIT_DIR) await requireOwnWorkTree(gitDir, workTree);
  const indexFile = (workTree && (await hookIndex(gitDir, workTree))) ?? resolve(gitDir, 'index');
  const env = { GIT_DIR: gitDir, GIT_INDEX_FILE: indexFile, ...(workTree && { GIT_WORK_TREE: workTree }) };
  return {
    context: { cwd: workTree ?? cwd, env },
    gitDir,
    commonDir: await realpath(resolve(cwd, commonDir)),
    workTree,
    indexFile,
    objectFormat,
    shallow: shallow === 'true',
  };
}

/** `origin`, or else the first remote. */
export async function mainRemote({ context }: Repository): Promise<Remote | undefined> {
  const listing = (await git(context, ['remote', '--verbose'])).toString();
  const remotes = [...listing.matchAll(/^(.+)\t(.+) \(fetch\)/gm)].map(([, name = '', url = '']) => ({ name, url }));
  return remotes.find(({ name }) => name === 'origin') ?? remotes[0];
}

/**
 * A hook's GIT_DIR alone is ignored: it would mislead git in a subfolder or another repository. With GIT_WORK_TREE
 * it is a deliberate layout, which holds for the current folder.
 */
function explicitLocation(cwd: string): Record<string, string> {
  const { GIT_DIR, GIT_WORK_TREE } = process.env;
  return GIT_DIR && GIT_WORK_TREE && cwd === process.cwd() ? { GIT_DIR, GIT_WORK_TREE } : {};
}

/** With core.worktree, a repository could claim a folder above it, and all of that folder's files would be sent. */
async function requireOwnWorkTree(gitDir: string, workTree: string): Promise<void> {
  const entry = resolve(workTree, '.git');
  const leadsHere = async (path: string): Promise<boolean> =>
    (await realpath(resolve(workTree, path)).catch(() => undefined)) === (await realpath(gitDir));
  if (await leadsHere(entry)) return;
  // In a submodule or a linked worktree, `.git` is a file that names the folder.
  const named = /^gitdir: (.+)/.exec(await readFile(entry, 'utf8').catch(() => ''))?.[1];
  if (named && (await leadsHere(named))) return;
  throw new WinnowError(
    'unsafe_repository',
    `core.worktree in ${gitDir} claims ${workTree}, whose .git does not lead back to it. If that is meant, set GIT_DIR and GIT_WORK_TREE.`,
  );
}

/** During `git commit -a`, what is about to be committed is in an index that only GIT_INDEX_FILE names. */
async function hookIndex(gitDir: string, workTree: string): Promise<string | undefined> {
  if (!process.env.GIT_INDEX_FILE) return undefined;
  const file = await realpath(resolve(workTree, process.env.GIT_INDEX_FILE)).catch(() => undefined);
  return file !== undefined && dirname(file) === resolve(gitDir) ? file : undefined;
}
