import type { Storage } from '../../shared/contracts/ports/ports.ts';
import { reassess } from '../../shared/core/review/assessment.ts';
import { advanced, dismissedSince, isRunning } from '../../shared/core/review/record.ts';
import { IterationBlobs } from '../../shared/service/store/iteration-blobs.ts';
import { ReviewStore } from '../../shared/service/store/review-store.ts';
import { IterationRef } from './iteration.ts';

/** Commits the stored result with one write. After a person's approval the iteration has ended already. */
export async function conclude(services: Storage, input: unknown): Promise<void> {
  const { reviewId, iteration } = IterationRef.parse(input);
  const reviews = new ReviewStore(services);
  const review = await reviews.get(reviewId);
  if (!isRunning(review, iteration)) return;
  const stored = await new IterationBlobs(services.blobs, review, iteration).result();
  if (!stored) throw new Error('The iteration has no stored result to commit.');
  await reviews.update(reviewId, (current) => {
    if (!isRunning(current, iteration)) return undefined;
    // Someone may have dismissed or reopened an issue while the iteration ran.
    const dismissed = dismissedSince(stored.dismissed, current.current);
    const result = reassess(stored.summary, stored.details, dismissed);
    const event = result.assessment === 'approve' ? 'pass' : 'request_changes';
    return advanced(current, event, new Date().toISOString(), { result, dismissed, ...stored.commits });
  });
}
