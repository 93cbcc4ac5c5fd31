// Joins what this iteration found with what earlier ones did. Silence from a model closes nothing.

import { bySeverity, type Issue } from '../../core/review/issue.ts';
import type { FileApproval, ResultDetails } from '../../core/review/result.ts';
import { type Change, type Followed, issueFollower } from './follow-issue.ts';
import type { Pending } from './out-of-view.ts';

export interface Round {
  /** Earlier issues that were found again, under their old ids. */
  repeated: Issue[];
  /** Found for the first time. `replaces` is a dismissed issue whose code this one's has taken the place of. */
  fresh: { issue: Issue; replaces: Issue | undefined }[];
  /** Earlier issues that were not found again. */
  unseen: Followed[];
}

type Earlier = Followed & { was: Issue };

const sameKind = (a: Issue, b: Issue): boolean =>
  a.path === b.path && a.source === b.source && a.category === b.category && a.check === b.check;
const overlap = (a: Issue, b: Issue): boolean =>
  a.side === b.side && a.startLine <= b.endLine && b.startLine <= a.endLine;

export function carryForward(
  found: Issue[],
  earlier: Pick<ResultDetails, 'issues' | 'files'>,
  change: Change,
  wasDismissed: (issue: Issue) => boolean,
): Round {
  const follow = issueFollower(earlier.files, change);
  const open = earlier.issues.filter(({ status }) => status === 'open').map((was) => ({ was, ...follow(was) }));
  const unclaimed = new Set(found);
  const repeats = new Map<Earlier, Issue>();
  const claim = (isRepeat: (followed: Earlier, issue: Issue) => boolean): void => {
    for (const followed of open.filter((entry) => !repeats.has(entry))) {
      const repeat = [...unclaimed].find((issue) => isRepeat(followed, issue));
      if (repeat && unclaimed.delete(repeat)) repeats.set(followed, repeat);
    }
  };
  const takesPlace = ({ issue, stands }: Earlier, other: Issue): boolean =>
    !stands && sameKind(issue, other) && issue.symbol === other.symbol;
  claim(({ issue, stands }, other) => stands && sameKind(issue, other) && overlap(issue, other));
  claim(({ issue }, other) => issue.id === other.id && issue.path === other.path);
  // A fix that did not work leaves the same issue. A dismissal, though, was of the old code only.
  claim((followed, other) => !wasDismissed(followed.was) && takesPlace(followed, other));

  const unseen = open.filter((followed) => !repeats.has(followed));
  return {
    repeated: [...repeats].map(([followed, repeat]) => merge(followed, repeat)),
    fresh: [...unclaimed].map((issue) => ({
      issue,
      replaces: unseen.find((followed) => takesPlace(followed, issue))?.was,
    })),
    unseen,
  };
}

function merge({ issue, stands }: Followed, repeat: Issue): Issue {
  const { id, since, occurrence, lapsed } = issue;
  // The wording and severity stay as first reported, unless this reading finds it worse or in further places.
  const keepsWording =
    stands && issue.source === 'model' && bySeverity(issue, repeat) <= 0 && !repeat.also && !issue.also;
  if (!keepsWording) return { ...repeat, id, since, occurrence, lapsed };
  return { ...issue, anchor: issue.anchor && { ...issue.anchor, reads: repeat.anchor?.reads } };
}

export interface PreviousRound extends Pick<ResultDetails, 'issues' | 'files' | 'newPatterns'> {
  approvals: FileApproval[];
  dormant: Issue[];
  pending: Pending[];
}
