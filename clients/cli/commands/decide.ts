import { CancelRequest, DecisionRequest } from '../../../shared/contracts/api/requests.ts';
import type { Review } from '../../../shared/contracts/api/responses.ts';
import { withClient } from '../../service/connect.ts';
import { EXIT } from '../common/exit-status.ts';
import type { Format, GlobalFlags } from '../common/flags.ts';
import { reporterFor } from '../common/reporter.ts';
import { checkFlags } from '../common/review-options.ts';
import { printResult } from '../common/streams.ts';

interface DecisionFlags extends GlobalFlags {
  reason: string;
  sessionId?: string;
}

export function cancel(
  id: string,
  { reason, sessionId, format }: GlobalFlags & Partial<DecisionFlags>,
): Promise<number> {
  const request = checkFlags(CancelRequest, { reason, by: sessionId });
  return withClient(async (client) => confirm(await client.cancel(id, request), format));
}

export function approve(id: string, flags: DecisionFlags): Promise<number> {
  return decide('approve', id, flags);
}

export function reject(id: string, flags: DecisionFlags): Promise<number> {
  return decide('reject', id, flags);
}

export function deleteReview(id: string, { format }: GlobalFlags): Promise<number> {
  return withClient(async (client) => {
    await client.delete(id);
    printResult(reporterFor(format).notice(`Review ${id} is deleted.`, { id, deleted: true }));
    return EXIT.ok;
  });
}

function decide(
  action: 'approve' | 'reject',
  id: string,
  { reason, sessionId, format }: DecisionFlags,
): Promise<number> {
  const request = checkFlags(DecisionRequest, { reason, by: sessionId });
  return withClient(async (client) => confirm(await client[action](id, request), format));
}

function confirm(review: Review, format: Format): number {
  printResult(reporterFor(format).notice(`Review ${review.id} is ${review.state}.`, review));
  return EXIT.ok;
}
