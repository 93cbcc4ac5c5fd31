// An issue's id can outlive the code that it was about, so the summary records since when it has shown each as it is.
import * as z from 'zod';
import type { Comment } from '../../contracts/ports/host.ts';
import { digest } from '../../core/base/hash.ts';
import type { Issue } from '../../core/review/issue.ts';
import { follows, Mark } from './comment-marks.ts';

/** `issues` gives a digest of each one's code, by id. */
export const Sighting = z.object({ since: Mark, issues: z.record(z.string(), z.string()) });
export type Sighting = z.infer<typeof Sighting>;

export const CHANGED_SINCE =
  'That issue was not shown as it is now when you wrote, so it stays open. Read it, then dismiss it again.';

/** The same after a move or a rename. */
function codeOf({ occurrence, anchor }: Issue): string {
  const codes = occurrence && [...occurrence.places, ...occurrence.others].map(({ code }) => code).sort();
  return digest(codes ?? anchor?.lines ?? null, 16);
}

/** The mark since which the issue has been shown as it is, if it has been. */
export function shownSince(sightings: Sighting[], issue: Issue): Mark | undefined {
  const code = codeOf(issue);
  return sightings.find(({ issues }) => issues[issue.id] === code)?.since;
}

/** Whether the comment's author can have seen this very occurrence of the issue. */
export function wasShown(sightings: Sighting[], issue: Issue, comment: Comment): boolean {
  const since = shownSince(sightings, issue);
  return since !== undefined && follows(comment, since);
}

export function sightingsOf(issues: Issue[], since: (issue: Issue) => Mark): Sighting[] {
  const byMark = new Map<string, Sighting>();
  for (const issue of issues) {
    const mark = since(issue);
    const key = JSON.stringify(mark);
    const sighting = byMark.get(key) ?? { since: mark, issues: {} };
    sighting.issues[issue.id] = codeOf(issue);
    byMark.set(key, sighting);
  }
  return [...byMark.values()];
}
