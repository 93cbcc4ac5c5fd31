// What must hold between a review with a history, one from an empty data folder, and the truth.
import type { Review } from '../../../shared/contracts/api/responses.ts';
import { type Issue, isBlocking } from '../../../shared/core/review/issue.ts';
import type { Flaw } from './shop.ts';

export const blockersOf = ({ result }: Review): Issue[] =>
  result.issues.filter((issue) => issue.status === 'open' && isBlocking(issue));

export const isAbout = (issue: Issue, { path, side, line }: Flaw): boolean =>
  issue.path === path && issue.side === side && issue.startLine <= line && line <= issue.endLine;

export interface Comparison {
  review: Review;
  fresh: Review;
  flaws: Flaw[];
  /** Every occurrence that a person has dismissed, on any branch. */
  dismissed: Set<string>;
  /** Those that were dismissed on this branch, and whose surroundings have not changed since. */
  settled: Flaw[];
  /** Whether an issue is about a true flaw that the diff does not show. */
  outOfView: (issue: Issue) => boolean;
}

/** Each miss, as its kind and then its place. */
export function compare({ review, fresh, flaws, dismissed, settled, outOfView }: Comparison): [string, string][] {
  if (!review.result?.complete || !fresh.result?.complete) {
    return [['a review did not finish', JSON.stringify([review.error, fresh.error])]];
  }
  const misses: [string, string][] = [];
  const [blockers, freshBlockers] = [blockersOf(review), blockersOf(fresh)];
  for (const flaw of flaws) {
    const isHere = (issue: Issue) => isAbout(issue, flaw);
    const place = `${flaw.path}:${flaw.line} (${flaw.occurrence})`;
    if (settled.includes(flaw) && blockers.some(isHere)) misses.push([`${flaw.topic}: a dismissal was lost`, place]);
    if (dismissed.has(flaw.occurrence)) continue;
    // A list of secrets may be cut short in either review, so long as the file blocks until each has been seen.
    const isMissed = flaw.isSecret
      ? !blockers.some(({ path }) => path === flaw.path)
      : freshBlockers.some(isHere) && !blockers.some(isHere);
    if (isMissed) misses.push([`${flaw.topic}: ${whyMissed(review, flaw)}`, place]);
  }
  for (const [name, issues] of Object.entries({ fresh: freshBlockers, 'with history': blockers })) {
    for (const issue of issues.filter((each) => !outOfView(each) && !flaws.some((flaw) => isAbout(each, flaw)))) {
      misses.push([`sound code is blocked (${name})`, `${issue.path}:${issue.startLine} ${issue.title}`]);
    }
  }
  if ((review.state === 'approved') !== (blockers.length === 0)) {
    misses.push(['the verdict does not follow from the issues', review.state]);
  }
  return misses;
}

function whyMissed({ result }: Review, flaw: Flaw): string {
  const issue = result.issues.find((each) => isAbout(each, flaw));
  if (issue)
    return issue.status === 'dismissed' ? "excused by another occurrence's dismissal" : `called ${issue.status}`;
  const isHeldBack = result.suppressed.some(({ path, line }) => path === flaw.path && line === flaw.line);
  return isHeldBack ? 'held back as like a dismissed one' : 'not raised';
}
