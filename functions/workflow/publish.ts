import { isRunning } from '../../shared/review/record.ts';
import { IterationBlobs } from '../../shared/store/iteration-blobs.ts';
import type { Storage } from '../../shared/store/ports.ts';
import { ReviewStore } from '../../shared/store/review-store.ts';
import { IterationRef } from './iteration.ts';

/** The last step of every execution. It clears away the iteration's working copies of the code. */
export async function publish(services: Storage, input: unknown): Promise<void> {
  const { reviewId, iteration } = IterationRef.parse(input);
  const reviews = new ReviewStore(services);
  const review = await reviews.get(reviewId);
  if (!review) return reviews.sweep(reviewId);
  const blobs = new IterationBlobs(services.blobs, review, iteration);
  if (!isRunning(review, iteration)) await blobs.removeWork();
}
