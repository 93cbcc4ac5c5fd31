import type { Origin } from '../review/origin.ts';
import type { ReviewRecord } from '../review/record.ts';
import type { ReviewStore } from '../store/review-store.ts';

/**
 * The iteration whose issues the current one carries forward. One that is posted passes over those that are not: their
 * caller chose the code and the earlier issues, and could give a real finding the id of a dismissed one.
 */
export async function previousRound(reviews: ReviewStore, review: ReviewRecord): Promise<number | null> {
  const { lastResult, current } = review;
  if (lastResult === null || !current.link) return lastResult;
  for (let number = lastResult; number > 0; number--) {
    const iteration = await reviews.iteration(review, number);
    if (iteration?.link && iteration.result) return number;
  }
  return null;
}

/** How much of a checkout's work each mode can see: commits, then the index, then the working tree. */
const REACH: Record<Origin['mode'], number> = { range: 0, branch: 0, all: 2, staged: 1, unstaged: 2, uncommitted: 2 };

/** Whether that iteration read work which the current one cannot see, and so cannot call fixed. */
export async function seesLessThan(
  reviews: ReviewStore,
  review: ReviewRecord,
  number: number | null,
): Promise<boolean> {
  const { origin } = review.current;
  if (number === null || !origin) return false;
  const earlier = (await reviews.iteration(review, number))?.origin;
  return Boolean(earlier && REACH[origin.mode] < REACH[earlier.mode]);
}
