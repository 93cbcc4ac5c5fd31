import { decodePath } from '../../shared/diff/decode.ts';
import { MAX_LEFT_OUT_PATHS, type Origin } from '../../shared/review/origin.ts';
import type { Checkout } from './checkout.ts';
import type { Comparison } from './comparison.ts';
import { git } from './git.ts';
import { defaultBase, isOtherBranch } from './refs.ts';
import { statusFrom } from './status-from.ts';
import { isAhead, type PathStatus, type WorkingStatus } from './working-status.ts';

/** The work on the checked-out branch that a comparison of it does not cover. Undefined if there is none. */
export async function findLeftOut(checkout: Checkout, comparison: Comparison): Promise<Origin['leftOut']> {
  const status = await checkout.status();
  const [commits, files] = await Promise.all([
    countCommits(checkout, status, comparison),
    findFiles(status, comparison),
  ]);
  if (commits === 0 && files.length === 0) return undefined;
  // Stray files come last, so that they cannot push an edited one off the list.
  const ordered = [...files.filter(({ head }) => head !== null), ...files.filter(({ head }) => head === null)];
  return {
    commits,
    files: files.length,
    paths: ordered.slice(0, MAX_LEFT_OUT_PATHS).map(({ path }) => decodePath(path)),
  };
}

async function countCommits(
  { repository, remote, checkedOut }: Checkout,
  { commit }: WorkingStatus,
  { against, base, head }: Comparison,
): Promise<number> {
  const target = against && isOtherBranch(against, checkedOut) ? against : await defaultBase(repository, remote);
  if (!target || !commit || !base.commit || !head.commit) return 0;
  const count = async (tip: string, ...without: string[]): Promise<number> =>
    tip === target.id || without.includes(tip)
      ? 0
      : Number(await git(repository.context, ['rev-list', '--count', tip, '--not', target.id, ...without, '--']));
  const [before, after] = await Promise.all([count(base.commit), count(commit, head.commit)]);
  return before + after;
}

async function findFiles(status: WorkingStatus, { mode, head }: Comparison): Promise<PathStatus[]> {
  if (mode === 'staged') return status.paths.filter(({ disk, unmerged }) => disk !== 'same' && !unmerged);
  if ((mode !== 'branch' && mode !== 'range') || !head.commit) return [];
  return (await statusFrom(status, head.commit)).paths.filter((path) => isAhead(path) || path.disk !== 'same');
}
