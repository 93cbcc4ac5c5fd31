// What was reviewed may have been staged or committed since. It must stay in the change, or its issues would vanish.
import { WinnowError } from '../../core/base/errors.ts';
import type { Origin } from '../../core/review/origin.ts';
import { type Change, type ChangeQuery, collectChange } from './collect-change.ts';
import { isAncestor } from './refs.ts';

/** Another way to find the change than the one on record. */
export type Rescope = Pick<ChangeQuery, 'mode' | 'base' | 'range'>;

/**
 * A reviewed change as it now stands.
 * @param began The commit that it was compared with.
 */
export async function collectAgain(
  origin: Origin,
  began: string | null,
  { mode, base, range }: Rescope,
): Promise<Change> {
  const { dir } = origin;
  const since = isUncommitted(origin.mode) ? (began ?? undefined) : undefined;
  if (origin.mode === 'range') return collectChange({ dir, mode, base, range: range ?? origin.range });
  if (base !== undefined) {
    const kept = origin.mode === 'all' ? 'all' : 'branch';
    return collectChange({ ...origin, mode: mode ?? kept, base });
  }
  const wanted = mode ?? (origin.auto ? 'auto' : origin.mode);
  if (wanted === 'auto') return chooseAgain(origin, since);
  if (!isUncommitted(wanted)) return collectChange({ ...origin, mode: wanted });

  const query = { ...origin, base: undefined, since };
  if (mode) return collectChange({ ...query, mode, since: mode === 'unstaged' ? undefined : since });
  const staged = wanted === 'staged' ? await collectChange(query) : undefined;
  return staged?.patch.length ? staged : collectChange({ ...query, mode: 'uncommitted' });
}

/** What `auto` takes now, widened if that would drop commits that the review covered. */
async function chooseAgain(origin: Origin, since: string | undefined): Promise<Change> {
  const { dir, base, branch, commit } = origin;
  const widened = async (query: Omit<ChangeQuery, 'dir'>): Promise<Change> => {
    const change = await collectChange({ dir, ...query });
    return { ...change, origin: { ...change.origin, auto: true } };
  };
  if (!isUncommitted(origin.mode)) {
    if (branch || commit) return collectChange(origin);
    const fresh = await collectChange({ dir, base });
    const isWhole = !isUncommitted(fresh.origin.mode) && !fresh.origin.leftOut?.files;
    return isWhole ? fresh : widened({ mode: 'all', base });
  }
  // With everything committed, `auto` needs a base branch, which a repository need not have.
  const fresh = await collectChange({ dir }).catch((error: unknown) => {
    if (error instanceof WinnowError && ['unknown_ref', 'no_merge_base', 'shallow_clone'].includes(error.code)) return;
    throw error;
  });
  if (fresh?.patch.length && (await reachesBackTo(fresh, since))) return fresh;
  return widened({ mode: 'uncommitted', since });
}

async function reachesBackTo({ baseCommit, origin }: Change, since: string | undefined): Promise<boolean> {
  return !since || !baseCommit || isAncestor({ context: { cwd: origin.dir } }, baseCommit, since);
}

function isUncommitted(mode: Origin['mode']): boolean {
  return mode === 'staged' || mode === 'unstaged' || mode === 'uncommitted';
}
