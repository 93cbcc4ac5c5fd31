// From the names that a user gives to commits, with an error for each way in which that fails.
import { WinnowError } from '../../core/base/errors.ts';
import { gitFailed, tryGit } from './git.ts';
import type { Remote, Repository } from './repository.ts';

export interface Resolved {
  /** The spelling that git knew. */
  name: string;
  id: string;
}

/** A full ref, HEAD and its like, or a full commit id. */
const NO_BRANCH_NAME = /^(?:refs\/|(?:[A-Z_]*HEAD|@|[0-9a-f]{40,64})(?![\w./-]))/;

export async function resolveName(repository: Repository, remote: Remote | undefined, name: string): Promise<Resolved> {
  const resolved = await resolveFirst(repository, spellings(name, remote));
  if (!resolved) throw unknownRef(repository, remote, name);
  return resolved;
}

export async function defaultBase(repository: Repository, remote: Remote | undefined): Promise<Resolved | undefined> {
  const local = ['refs/heads/main', 'refs/heads/master'];
  if (!remote) return resolveFirst(repository, local);
  const folder = `refs/remotes/${remote.name}`;
  const { stdout } = await tryGit(repository.context, ['symbolic-ref', '--quiet', `${folder}/HEAD`]);
  return resolveFirst(
    repository,
    [stdout.toString().trim(), ...local, `${folder}/main`, `${folder}/master`].filter(Boolean),
  );
}

/** False for a tag or a commit, even one that is found through a branch, such as `main~2`. */
export function isBranch({ name }: Resolved): boolean {
  return /^refs\/(?:heads|remotes)\//.test(name) && !/[~^:]|@\{/.test(name);
}

/** Whether this is a branch that `branch` could be merged into, and not just a point in its own history. */
export function isOtherBranch(resolved: Resolved, branch: string | null): boolean {
  return isBranch(resolved) && branchName(resolved) !== branch;
}

/** The same for a local branch and a remote's copy of it. */
export function branchName({ name }: Resolved): string {
  return name.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, '');
}

export function shortName({ name }: Resolved): string {
  return name.replace(/^refs\/(?:heads|remotes)\//, '').replace(/^([0-9a-f]{8})[0-9a-f]{32,}/, '$1');
}

export async function isAncestor(
  { context }: Pick<Repository, 'context'>,
  older: string,
  newer: string,
): Promise<boolean> {
  return (await tryGit(context, ['merge-base', '--is-ancestor', '--end-of-options', older, newer])).ok;
}

/**
 * Git would take a tag for `main`, and a branch called `origin/main` for the remote's. A change can bring either, and
 * be compared with itself. A CI checkout often has a branch only as the remote's.
 */
export function spellings(name: string, remote: Remote | undefined): string[] {
  const ofRemote = remote ? [`refs/remotes/${remote.name}/${name}`] : [];
  return NO_BRANCH_NAME.test(name)
    ? [name, ...ofRemote]
    : [`refs/remotes/${name}`, `refs/heads/${name}`, ...ofRemote, name];
}

/** The first of the names that stands for a commit. */
export async function resolveFirst({ context }: Repository, names: string[]): Promise<Resolved | undefined> {
  if (names.length === 0 || names.some((name) => /[\0\r\n]/.test(name))) return undefined;
  const input = names.map((name) => `${name}^{commit}\n`).join('');
  // A name such as `@{upstream}` that stands for nothing makes git fail instead of answering "missing".
  const { stdout } = await tryGit(context, ['cat-file', '--batch-check=%(objectname)'], { input });
  const answers = stdout.toString().split('\n');
  return names.map((name, at) => ({ name, id: answers[at] ?? '' })).find(({ id }) => /^[0-9a-f]{40,64}$/.test(id));
}

/** Several heads stand for the merge of them. */
export async function mergeBase(
  { context }: Repository,
  base: string,
  ...heads: string[]
): Promise<string | undefined> {
  const args = ['merge-base', base, ...heads];
  const { ok, stdout, stderr } = await tryGit(context, args);
  if (!ok && /^(?:fatal|error):/m.test(stderr)) throw gitFailed(args, stderr);
  return ok ? stdout.toString().trim() : undefined;
}

export function unknownRef(repository: Repository, remote: Remote | undefined, name: string | undefined): WinnowError {
  if (name === undefined) {
    return new WinnowError('unknown_ref', 'This branch has no commit yet. Commit first, or pass --mode uncommitted.');
  }
  const problem = `There is no branch, tag or commit ${JSON.stringify(name)}`;
  if (repository.shallow) return shallowClone(problem, remote);
  return new WinnowError('unknown_ref', `${problem} in this repository. Check the spelling, or run \`git fetch\`.`);
}

export function noDefaultBase(repository: Repository, remote: Remote | undefined): WinnowError {
  const problem = 'There is no default branch, main or master to compare with';
  if (repository.shallow) return shallowClone(problem, remote);
  return new WinnowError('unknown_ref', `${problem}. Name the base with --base BRANCH.`);
}

export function noMergeBase(
  repository: Repository,
  remote: Remote | undefined,
  names: string,
  advice = 'Name the branch that this one started from with --base.',
): WinnowError {
  const problem = `${names} have no commit in common`;
  if (repository.shallow) return shallowClone(problem, remote);
  return new WinnowError('no_merge_base', `${problem}. ${advice}`);
}

function shallowClone(problem: string, remote: Remote | undefined): WinnowError {
  const name = remote?.name ?? 'origin';
  // A shallow clone also follows one branch only, so --unshallow alone would not bring the base.
  const command = `git fetch --unshallow ${name} "+refs/heads/*:refs/remotes/${name}/*"`;
  return new WinnowError('shallow_clone', `${problem} in this shallow clone. Run \`${command}\` and try again.`);
}
