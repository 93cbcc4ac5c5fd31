import * as z from 'zod';
import type { Ledger } from '../../shared/budget/ledger.ts';
import { Superseded } from '../../shared/errors.ts';
import { isRunning, type ReviewRecord } from '../../shared/review/record.ts';
import { IterationBlobs } from '../../shared/store/iteration-blobs.ts';
import type { Storage } from '../../shared/store/ports.ts';
import { ResultCache } from '../../shared/store/result-cache.ts';
import { ReviewStore } from '../../shared/store/review-store.ts';
import type { StoredRow } from '../../shared/store/stored-row.ts';

export const IterationRef = z.object({ reviewId: z.string(), iteration: z.int() });
export type IterationRef = z.infer<typeof IterationRef>;

export interface RunningIteration {
  review: ReviewRecord;
  blobs: IterationBlobs;
  ledger: StoredRow<Ledger>;
  cache: ResultCache;
}

/** @throws Superseded if the iteration is no longer running. */
export async function openIteration(
  storage: Storage,
  { reviewId, iteration }: IterationRef,
): Promise<RunningIteration> {
  const reviews = new ReviewStore(storage);
  const review = await reviews.get(reviewId);
  if (!isRunning(review, iteration)) throw new Superseded();
  return {
    review,
    blobs: new IterationBlobs(storage.blobs, review, iteration),
    ledger: reviews.ledger(reviewId, iteration),
    cache: new ResultCache(storage.table, review.repo),
  };
}
