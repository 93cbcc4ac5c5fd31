import * as z from 'zod';
import type { Notice } from '../../shared/contracts/api/notice.ts';
import { ReviewEventInput } from '../../shared/contracts/ports/ports.ts';
import type { IterationRecord, ReviewRecord } from '../../shared/core/review/record.ts';
import type { Callback } from '../../shared/core/review/submission.ts';
import { deliver } from '../../shared/service/deployment/callback.ts';
import { ReviewStore } from '../../shared/service/store/review-store.ts';
import type { PlanningServices } from '../service/services.ts';

export const EndedExecution = z.object({ ...ReviewEventInput.shape, failure: z.unknown().optional() });
type EndedExecution = z.infer<typeof EndedExecution>;

const DECIDED = { approve: 'approved', reject: 'rejected', cancel: 'cancelled' } as const;

/** Undefined for an execution that was superseded or cancelled, since the event that did that has its own. */
function stateReached(
  { event, failure }: EndedExecution,
  { result, error }: IterationRecord,
): Notice['state'] | undefined {
  if (event !== 'submit' && event !== 'resubmit') return DECIDED[event];
  if (result) return result.assessment === 'approve' ? 'approved' : 'changes_requested';
  return failure && error ? 'cancelled' : undefined;
}

/** What this execution has to report, even if the review has moved on since. */
export async function noticeOf(
  reviews: ReviewStore,
  review: ReviewRecord,
  execution: EndedExecution,
): Promise<{ notice: Notice; callback: Callback | undefined } | undefined> {
  const iteration = await reviews.iteration(review, execution.iteration);
  const state = iteration && stateReached(execution, iteration);
  if (!iteration || !state) return undefined;
  const { id, repo, branch, pr, type } = review;
  const { number, headCommit, result, error, decision, callback } = iteration;
  const notice: Notice = {
    id: `${id}-${number}-${state}`,
    reviewId: id,
    iteration: number,
    repo,
    branch,
    pr,
    type,
    headCommit,
    state,
    decided: decision?.action === execution.event,
    assessment: result?.assessment ?? null,
    complete: result?.complete ?? null,
    openIssues: result?.openIssues ?? null,
    costCents: result?.usage.costCents ?? null,
    reservedCents: result?.usage.reservedCents,
    error,
  };
  return { notice, callback };
}

/** One attempt at the callback. The workflow retries it. */
export async function notify(services: PlanningServices, input: unknown): Promise<void> {
  const execution = EndedExecution.parse(input);
  const reviews = new ReviewStore(services);
  const review = await reviews.get(execution.reviewId);
  const report = review && (await noticeOf(reviews, review, execution));
  if (report?.callback) await deliver(report.callback, report.notice, services.policy.callbacks);
}
