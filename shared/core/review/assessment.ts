import { type AppliedDismissal, asSeen, type Issue, isBlocking } from './issue.ts';
import { type Assessment, awaitsPerson, type ResultDetails, type ResultSummary } from './result.ts';

type Assessed = Pick<ResultDetails, 'issues' | 'unconfirmed' | 'declined' | 'files'> & { complete: boolean };

/** Code decides this, never the model. */
export function assess({ issues, unconfirmed, declined, files, complete }: Assessed): Assessment {
  if (issues.some((issue) => issue.status === 'open' && isBlocking(issue))) return 'request_changes';
  const isDisputed = unconfirmed.some(isBlocking) || declined.some(({ severity }) => severity === 'critical');
  return complete && !isDisputed && !files.some(awaitsPerson) ? 'approve' : 'needs_discussion';
}

export function withDismissals(issues: Issue[], dismissed: Record<string, AppliedDismissal>): Issue[] {
  return issues.map((issue) => {
    const note = issue.status === 'open' ? dismissed[issue.id] : undefined;
    if (!note || (note.seen !== undefined && note.seen !== asSeen(issue))) return issue;
    const { lapsed: _, ...rest } = issue;
    return { ...rest, status: 'dismissed', dismissal: { reason: note.reason, by: note.by, at: note.at } };
  });
}

export function reassess(
  summary: ResultSummary,
  details: ResultDetails,
  dismissed: Record<string, AppliedDismissal>,
): ResultSummary {
  const issues = withDismissals(details.issues, dismissed);
  const assessment = assess({ ...details, issues, complete: summary.complete });
  return { ...summary, assessment, openIssues: issues.filter(({ status }) => status === 'open').length };
}
