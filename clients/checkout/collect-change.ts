import { resolve } from 'node:path';
import { WinnowError } from '../../shared/errors.ts';
import type { Origin } from '../../shared/review/origin.ts';
import type { CheckoutDescriptor } from './checkout-descriptor.ts';
import { type BranchQuery, compareBranch } from './compare-branch.ts';
import { compareWorking } from './compare-working.ts';
import type { Comparison } from './comparison.ts';
import { currentBranch } from './git.ts';
import { nameOfRepository, nameOfUrl } from './identify-repository.ts';
import { findRepository, mainRemote, type Repository } from './repository.ts';
import { statusSince } from './since-commit.ts';
import { readWorkingStatus } from './working-status.ts';

export interface ChangeQuery extends BranchQuery {
  dir: string;
  mode?: 'auto' | Origin['mode'] | undefined;
  remoteUrl?: string | undefined;
  /** With `staged` or `uncommitted`: compare from this commit rather than from HEAD. */
  since?: string | undefined;
}

export interface Change {
  repo: string;
  /** Null on a detached head, and for a commit given without a branch. */
  branch: string | null;
  /** The merge base, or HEAD for work that is not committed. */
  baseCommit: string | null;
  /** Null for work that is not committed. */
  headCommit: string | null;
  /** Empty if nothing changed. */
  patch: Uint8Array;
  /** For `openCheckoutSnapshot`. */
  snapshot: Uint8Array;
  origin: Origin;
  /** Such as "staged changes" or "feature against main". */
  label: string;
  /** For an empty change, a sentence on what to try instead. */
  hint: string | null;
}

/** Finds a change in a repository on this machine, without writing to it. */
export async function collectChange(query: ChangeQuery): Promise<Change> {
  const refs = givenRefs(query);
  const dir = resolve(query.dir);
  const repository = await findRepository(dir);
  if (!repository) {
    throw new WinnowError(
      'no_repository',
      `${dir} is not in a git repository. Run this inside one, name one with --repo DIR, or pass --patch FILE.`,
    );
  }
  const [remote, checkedOut, working] = await Promise.all([
    mainRemote(repository),
    currentBranch(repository.context),
    Object.keys(refs).length > 0 ? undefined : compareUncommitted(repository, query.mode ?? 'auto', query.since),
  ]);
  const { mode, base, head, patch, label, hint } =
    working ?? (await compareBranch(repository, refs, remote, checkedOut));
  const descriptor: CheckoutDescriptor = { version: 1, gitDir: repository.commonDir, base, head };
  return {
    repo: query.remoteUrl ? nameOfUrl(query.remoteUrl) : nameOfRepository(repository, remote),
    branch: refs.branch ?? (refs.commit ? null : checkedOut),
    baseCommit: base.commit,
    headCommit: mode === 'branch' ? head.commit : null,
    patch,
    snapshot: Buffer.from(JSON.stringify(descriptor)),
    origin: { dir, mode, ...refs },
    label,
    hint: patch.length === 0 ? hint : null,
  };
}

function givenRefs(query: ChangeQuery): Pick<Origin, 'base' | 'branch' | 'commit'> {
  const { mode = 'auto' } = query;
  const refs: Pick<Origin, 'base' | 'branch' | 'commit'> = {};
  for (const name of ['base', 'branch', 'commit'] as const) {
    const value = query[name]?.trim();
    if (value === undefined) continue;
    if (value === '') throw new WinnowError('invalid_request', `--${name} is empty. Give it a value, or leave it out.`);
    if (mode !== 'auto' && mode !== 'branch') {
      throw new WinnowError(
        'invalid_request',
        `--${name} compares commits, so it cannot be used with --mode ${mode}. Leave out one of them.`,
      );
    }
    refs[name] = value;
  }
  return refs;
}

/** Undefined when it is the branch that should be reviewed. */
async function compareUncommitted(
  repository: Repository,
  mode: 'auto' | Origin['mode'],
  since: string | undefined,
): Promise<Comparison | undefined> {
  if (mode === 'branch' || (mode === 'auto' && !repository.workTree)) return undefined;
  if (!repository.workTree) {
    throw new WinnowError(
      'no_working_tree',
      `${repository.context.cwd} has no working tree, so it has no ${mode} changes. Pass --branch or --commit.`,
    );
  }
  const status = await readWorkingStatus(repository, mode !== 'staged');
  if (mode !== 'auto') {
    const from = since ? await statusSince(status, since) : status;
    const comparison = await compareWorking(repository, from, mode);
    return from === status
      ? comparison
      : { ...comparison, label: `${comparison.label} and commits since ${from.commit?.slice(0, 8)}` };
  }
  const comparison = await compareWorking(
    repository,
    status,
    status.paths.some(({ staged }) => staged) ? 'staged' : 'unstaged',
  );
  return comparison.patch.length > 0 || status.commit === null ? comparison : undefined;
}
