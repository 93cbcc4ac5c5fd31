import { type Issue, isBlocking } from './issue.ts';
import type { Assessment, Unconfirmed } from './result.ts';

/** Code decides this, never the model. */
export function assess(review: { issues: Issue[]; unconfirmed: Unconfirmed[]; complete: boolean }): Assessment {
  if (review.issues.some((issue) => issue.status === 'open' && isBlocking(issue))) return 'request_changes';
  return review.complete && !review.unconfirmed.some(isBlocking) ? 'approve' : 'needs_discussion';
}
