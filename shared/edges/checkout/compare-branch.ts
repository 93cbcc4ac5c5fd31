import type { Checkout } from './checkout.ts';
import { NO_OVERLAY } from './checkout-descriptor.ts';
import { compareWorking } from './compare-working.ts';
import type { Comparison } from './comparison.ts';
import { git } from './git.ts';
import { mergeHeads } from './incoming.ts';
import {
  defaultBase,
  mergeBase,
  noDefaultBase,
  noMergeBase,
  type Resolved,
  resolveFirst,
  resolveName,
  shortName,
  unknownRef,
} from './refs.ts';
import type { Repository } from './repository.ts';
import { makePatch, withScratch } from './scratch-repository.ts';
import { statusFrom } from './status-from.ts';

export interface BranchQuery {
  base?: string | undefined;
  branch?: string | undefined;
  commit?: string | undefined;
}

/** Where a head left its base. */
export interface Fork {
  base: Resolved;
  start: string;
  head: string;
  headName: string;
}

/** @param merging The commits that are being merged into the head. What they bring from the base is not its work. */
export async function findFork(
  { repository, remote, checkedOut }: Checkout,
  query: BranchQuery,
  merging: string[] = [],
): Promise<Fork> {
  const head =
    query.branch && !query.commit
      ? await resolveName(repository, remote, query.branch)
      : await resolveFirst(repository, [query.commit ?? 'HEAD']);
  if (!head) throw unknownRef(repository, remote, query.commit);
  const base = query.base ? await resolveName(repository, remote, query.base) : await defaultBase(repository, remote);
  if (!base) throw noDefaultBase(repository, remote);

  const headName = query.branch ?? (query.commit ? null : checkedOut) ?? head.id.slice(0, 8);
  const start = await mergeBase(repository, base.id, head.id, ...merging);
  if (!start) throw noMergeBase(repository, remote, `${headName} and ${shortName(base)}`);
  return { base, start, head: head.id, headName };
}

/** What the head has changed since it left the base. */
export async function compareBranch(checkout: Checkout, query: BranchQuery): Promise<Comparison> {
  const fork = await findFork(checkout, query);
  return {
    mode: 'branch',
    ...(await compareCommits(checkout.repository, fork.start, fork.head)),
    rules: fork.base.id,
    against: fork.base,
    label: `${fork.headName} against ${shortName(fork.base)}`,
    hint: await hintFor(checkout.repository, fork, query),
  };
}

/** The same, up to the working tree. */
export async function compareAll(checkout: Checkout, query: Pick<BranchQuery, 'base'>): Promise<Comparison> {
  const { repository } = checkout;
  const status = await checkout.status();
  if (status.commit === null && !query.base)
    return { ...(await compareWorking(repository, status, 'uncommitted')), mode: 'all' };
  const fork = await findFork(checkout, query, await mergeHeads(repository));
  return {
    ...(await compareWorking(repository, await statusFrom(status, fork.start), 'uncommitted')),
    mode: 'all',
    rules: fork.base.id,
    against: fork.base,
    label: `${fork.headName} and its uncommitted work against ${shortName(fork.base)}`,
    hint: await hintFor(repository, fork, query),
  };
}

export async function compareCommits(
  repository: Repository,
  start: string,
  head: string,
): Promise<Pick<Comparison, 'patch' | 'base' | 'head'>> {
  const patch = await withScratch(repository, ({ reader }) =>
    makePatch(reader, ['diff-tree', '-r', start, head], `git diff ${start.slice(0, 12)} ${head.slice(0, 12)}`),
  );
  return { patch, base: { commit: start, overlay: NO_OVERLAY }, head: { commit: head, overlay: NO_OVERLAY } };
}

async function hintFor(
  repository: Repository,
  { base, start, head, headName }: Fork,
  query: BranchQuery,
): Promise<string | null> {
  if (start !== head) return null;
  const baseName = shortName(base);
  const why =
    headName === baseName ? `${headName} is its own base.` : `${headName} has no commit that ${baseName} lacks.`;
  return `${why} ${await howToReviewCommit(repository, head, query)}`;
}

async function howToReviewCommit(repository: Repository, id: string, { commit, branch }: BranchQuery): Promise<string> {
  const passParent = `pass --base ${commit ?? branch ?? 'HEAD'}^`;
  if (await resolveFirst(repository, [`${id}^`])) return `To review its last commit, ${passParent}.`;
  // At the edge of a shallow clone, only the object itself still names its parent.
  const object = await git(repository.context, ['cat-file', 'commit', id]);
  return /^tree \w+\nparent /.test(object.toString())
    ? `To review its last commit, run \`git fetch --deepen 1\` and ${passParent}.`
    : `Edit a file and try again, or review its only commit with \`git show ${id.slice(0, 12)} | winnow review --patch -\`.`;
}
