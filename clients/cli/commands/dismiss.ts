import { IssueChange } from '../../../shared/contracts/api/requests.ts';
import { tally, VERDICT_LABELS, verdictOf } from '../../../shared/service/report/verdict.ts';
import { withClient } from '../../service/connect.ts';
import { EXIT } from '../common/exit-status.ts';
import type { GlobalFlags } from '../common/flags.ts';
import { reporterFor } from '../common/reporter.ts';
import { checkFlags } from '../common/review-options.ts';
import { runReview } from '../common/run-review.ts';
import { printRemark, printResult } from '../common/streams.ts';

interface DismissFlags extends GlobalFlags {
  reason?: string;
  sessionId?: string;
  undo?: boolean;
}

export function dismiss(id: string, issue: string, { reason, sessionId, undo, format }: DismissFlags): Promise<number> {
  const change = checkFlags(IssueChange, { status: undo ? 'open' : 'dismissed', reason, by: sessionId });
  return withClient(async (client) => {
    const before = await client.get(id);
    const review = await client.changeIssue(before.id, issue, change);
    const outcome = `Issue ${issue} is ${change.status}.`;
    if (undo && review.iteration > before.iteration) {
      printRemark(`${outcome} The approval rested on its dismissal, so the review runs again.`);
      const rerun = { label: 'the stored change', send: async () => review };
      return (await runReview(client, rerun, { wait: true, format, failOn: 'never' })).status;
    }
    const standing = [VERDICT_LABELS[verdictOf(review)].toLowerCase(), tally(review)].filter(Boolean).join(', ');
    printResult(reporterFor(format).notice(`${outcome} Review ${review.id}: ${standing}.`, review));
    return EXIT.ok;
  });
}
