import { Superseded } from '../../shared/errors.ts';
import { advanced, isRunning } from '../../shared/review/record.ts';
import type { Storage } from '../../shared/store/ports.ts';
import { ReviewStore } from '../../shared/store/review-store.ts';
import { IterationRef } from './iteration.ts';

export async function start(services: Storage, input: unknown): Promise<void> {
  const { reviewId, iteration } = IterationRef.parse(input);
  const review = await new ReviewStore(services).update(reviewId, (current) =>
    isRunning(current, iteration) && current.state !== 'under_review'
      ? advanced(current, 'start', new Date().toISOString())
      : undefined,
  );
  if (!isRunning(review, iteration)) throw new Superseded();
}
