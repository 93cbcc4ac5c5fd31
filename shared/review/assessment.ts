import { type DismissalNote, type Issue, isBlocking } from './issue.ts';
import type { Assessment, ResultDetails, ResultSummary, Unconfirmed } from './result.ts';

/** Code decides this, never the model. */
export function assess(review: { issues: Issue[]; unconfirmed: Unconfirmed[]; complete: boolean }): Assessment {
  if (review.issues.some((issue) => issue.status === 'open' && isBlocking(issue))) return 'request_changes';
  return review.complete && !review.unconfirmed.some(isBlocking) ? 'approve' : 'needs_discussion';
}

export function withDismissals(issues: Issue[], dismissed: Record<string, DismissalNote>): Issue[] {
  return issues.map((issue) => {
    const dismissal = issue.status === 'open' ? dismissed[issue.id] : undefined;
    return dismissal ? { ...issue, status: 'dismissed', dismissal } : issue;
  });
}

export function reassess(
  summary: ResultSummary,
  details: ResultDetails,
  dismissed: Record<string, DismissalNote>,
): ResultSummary {
  const issues = withDismissals(details.issues, dismissed);
  const assessment = assess({ issues, unconfirmed: details.unconfirmed, complete: summary.complete });
  return { ...summary, assessment, openIssues: issues.filter(({ status }) => status === 'open').length };
}
