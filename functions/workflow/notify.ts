import { deliver } from '../../shared/service/deployment/callback.ts';
import { ReviewStore } from '../../shared/service/store/review-store.ts';
import type { PlanningServices } from '../service/services.ts';
import { EndedExecution, noticeOf } from './notice.ts';

/** One attempt at the callback. The workflow retries it. */
export async function notify(services: PlanningServices, input: unknown): Promise<void> {
  const execution = EndedExecution.parse(input);
  const reviews = new ReviewStore(services);
  const review = await reviews.get(execution.reviewId);
  const report = review && (await noticeOf(reviews, review, execution));
  if (report?.callback) await deliver(report.callback, report.notice, services.policy.callbacks);
}
