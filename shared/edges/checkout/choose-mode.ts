// What `auto` takes: staged work, else unstaged work, else the branch.
import { WinnowError } from '../../core/base/errors.ts';
import type { Checkout } from './checkout.ts';
import { compareAll, compareBranch, findFork } from './compare-branch.ts';
import { compareWorking, type WorkingMode } from './compare-working.ts';
import type { Comparison } from './comparison.ts';
import { withoutIncoming } from './incoming.ts';
import type { Repository } from './repository.ts';
import { isAhead, isUntracked, type WorkingStatus } from './working-status.ts';

export async function compareAuto(checkout: Checkout): Promise<Comparison> {
  const { repository } = checkout;
  if (!repository.workTree) return compareBranch(checkout, {});
  const status = await checkout.status();
  const edits = await withoutIncoming(repository, status, compareEdits);
  if (edits) return edits;
  if (status.commit !== null && !status.paths.some(isUntracked)) return compareBranch(checkout, {});
  // An untracked file may be new work or a stray, so it is reviewed, but never in place of the branch's commits.
  return (await hasOwnCommits(checkout)) ? compareAll(checkout, {}) : compareWorking(repository, status, 'unstaged');
}

/** Undefined if no file that git tracks has changed. */
async function compareEdits(repository: Repository, status: WorkingStatus): Promise<Comparison | undefined> {
  const tracked = { ...status, paths: status.paths.filter((path) => !isUntracked(path)) };
  for (const mode of modesToTry(status)) {
    const comparison = await compareWorking(repository, tracked, mode);
    if (comparison.patch.length === 0) continue;
    const isWhole = mode === 'staged' || tracked.paths.length === status.paths.length;
    return isWhole ? comparison : compareWorking(repository, status, mode);
  }
  return undefined;
}

function modesToTry({ paths }: WorkingStatus): WorkingMode[] {
  const staged = paths.filter(isAhead);
  if (staged.length === 0) return ['unstaged'];
  // With later edits, the index holds a version of the file that its author has already left behind.
  return staged.some(({ disk }) => disk !== 'same') ? ['uncommitted', 'staged'] : ['staged'];
}

async function hasOwnCommits(checkout: Checkout): Promise<boolean> {
  if ((await checkout.status()).commit === null) return false;
  try {
    const { start, head } = await findFork(checkout, {});
    return start !== head;
  } catch (error) {
    // With no base there is no branch to hide. A shallow clone may have one that it cannot see, so its error stands.
    if (error instanceof WinnowError && ['unknown_ref', 'no_merge_base'].includes(error.code)) return false;
    throw error;
  }
}
