// A checkout's mode can show less than an earlier round saw. What that round held against the work must not get lost.
import { type Issue, isBlocking } from '../../core/review/issue.ts';
import type { Origin } from '../../core/review/origin.ts';
import type { HeadCode } from './head-code.ts';

const MAX_DORMANT = 50;
const PATHS_NAMED = 3;

/** Whether the head holds work of the author's that the diff does not show. */
export function isNarrow(origin: Origin | null): boolean {
  const isUncommitted = origin?.mode === 'staged' || origin?.mode === 'unstaged' || origin?.mode === 'uncommitted';
  return isUncommitted || (origin?.leftOut?.commits ?? 0) > 0;
}

/** Whether the file has uncommitted work that the head lacks. */
export function isLeftOut(path: string, origin: Origin | null): boolean {
  const { files = 0, paths = [] } = origin?.leftOut ?? {};
  return paths.includes(path) || files > paths.length;
}

/** A fix can be stashed or undone, so a closed blocker is remembered with the state of its file. */
export async function dormantAfter(closed: Issue[], earlier: Issue[], code: HeadCode): Promise<Issue[]> {
  const dormant: Issue[] = [];
  for (const issue of closed.filter(isBlocking)) {
    if (issue.anchor?.frame !== (await code.file(issue.path)).frame) dormant.push({ ...issue, fix: null });
  }
  return [...dormant, ...earlier.filter(({ id }) => !dormant.some((issue) => issue.id === id))].slice(0, MAX_DORMANT);
}

/** Those whose file is again just as it was while they were open. */
export async function awakened(dormant: Issue[], open: Issue[], code: HeadCode): Promise<Issue[]> {
  const awake: Issue[] = [];
  for (const issue of dormant) {
    const isKnown = [...open, ...awake].some(
      ({ id, path, startLine }) => id === issue.id || (path === issue.path && startLine === issue.startLine),
    );
    if (!isKnown && issue.anchor?.frame === (await code.file(issue.path)).frame) awake.push(issue);
  }
  return awake;
}

/** A file that a round left unread, or waiting for a person. */
export interface Pending {
  path: string;
  /** Whether commits held that work, so that a reading of later edits to the file does not cover it. */
  isCommitted: boolean;
}

export function stillPending(earlier: Pending[], changed: ReadonlySet<string>, origin: Origin | null): Pending[] {
  const leavesCommits = (origin?.leftOut?.commits ?? 0) > 0;
  return earlier.flatMap(({ path, isCommitted }): Pending[] => {
    if (!isCommitted && changed.has(path)) return [];
    if (!isCommitted && isLeftOut(path, origin)) return [{ path, isCommitted }];
    return leavesCommits ? [{ path, isCommitted: true }] : [];
  });
}

export function noteOnPending(pending: Pending[]): string {
  const named = pending.slice(0, PATHS_NAMED).map(({ path }) => path);
  const more = pending.length > PATHS_NAMED ? ` and ${pending.length - PATHS_NAMED} more` : '';
  return `An earlier round left ${named.join(', ')}${more} unread or waiting for a person, and this mode does not cover that work. Review it with --mode all.`;
}
