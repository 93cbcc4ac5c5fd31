import { decodePath } from '../../core/diff/decode.ts';
import { MAX_LEFT_OUT_PATHS, type Origin } from '../../core/review/origin.ts';
import type { Checkout } from './checkout.ts';
import type { Comparison } from './comparison.ts';
import { git } from './git.ts';
import type { PathStatus } from './path-status.ts';
import { branchName, defaultBase, isAncestor, isOtherBranch, type Resolved, resolveFirst, spellings } from './refs.ts';
import { statusFrom } from './status-from.ts';
import { isAhead, type WorkingStatus } from './working-status.ts';

type Refs = Pick<Origin, 'branch' | 'commit' | 'range'>;

/** The work on a branch that a comparison of it does not cover. Undefined if there is none. */
export async function findLeftOut(
  checkout: Checkout,
  refs: Refs,
  comparison: Comparison,
  isPull: boolean,
): Promise<Origin['leftOut']> {
  const status = (await isOfCheckedOut(checkout, refs, comparison)) ? await checkout.status() : undefined;
  const isBaseGiven = isPull || refs.range !== undefined;
  if (!status && isBaseGiven) return undefined;
  const target = await findTarget(checkout, comparison, isBaseGiven);
  const tip = status ? status.commit : target && (await findTip(checkout, refs, comparison, target));
  const [commits, files] = await Promise.all([
    target && tip ? countCommits(checkout, target, tip, comparison) : 0,
    status ? findFiles(status, comparison) : [],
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

/** Whether the working tree holds further work on what is reviewed. */
async function isOfCheckedOut(
  { repository, checkedOut }: Checkout,
  refs: Refs,
  { head }: Comparison,
): Promise<boolean> {
  if (!repository.workTree) return false;
  if (refs.range) return head.commit === (await resolveFirst(repository, ['HEAD']))?.id;
  return refs.branch ? refs.branch === checkedOut : !refs.commit;
}

/** What the branch will be merged into. `--base` alone may only narrow one review of it. */
async function findTarget(
  { repository, remote, checkedOut }: Checkout,
  { against }: Comparison,
  isBaseGiven: boolean,
): Promise<Resolved | undefined> {
  const usual = await defaultBase(repository, remote);
  if (!against || !isOtherBranch(against, checkedOut)) return usual;
  // The remote's copy of the default branch may be ahead of the local one.
  return isBaseGiven || !usual || branchName(usual) === branchName(against) ? against : usual;
}

/** The end of the branch that a named commit, or a branch that is not checked out, belongs to. */
async function findTip(
  { repository, remote }: Checkout,
  { branch }: Refs,
  { head: { commit } }: Comparison,
  target: Resolved,
): Promise<string | undefined> {
  if (!commit || (await isAncestor(repository, commit, target.id))) return undefined;
  const tip = await resolveFirst(repository, branch ? spellings(branch, remote) : ['HEAD']);
  return tip && (await isAncestor(repository, commit, tip.id)) ? tip.id : commit;
}

async function countCommits(
  { repository }: Checkout,
  target: Resolved,
  commit: string,
  { base, head }: Comparison,
): Promise<number> {
  if (!base.commit || !head.commit) return 0;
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
