import type { Storage } from '../../shared/contracts/ports/ports.ts';
import { Superseded } from '../../shared/core/base/errors.ts';
import { advanced, isRunning } from '../../shared/core/review/record.ts';
import { ReviewStore } from '../../shared/service/store/review-store.ts';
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
