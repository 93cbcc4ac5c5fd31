import type { ReviewRecord } from '../../shared/core/review/record.ts';
import { isActive } from '../../shared/core/review/transitions.ts';
import { reviewsOf, type ServedPull } from './served-pull.ts';

/**
 * The pull request's reviews, with none left waiting for an execution that has died or was never started. An earlier
 * attempt at this sync may have stopped between recording an iteration and starting it.
 */
export async function resumedReviews(served: ServedPull): Promise<ReviewRecord[]> {
  const { reviews } = served;
  const healed = await Promise.all((await reviewsOf(served)).map((review) => reviews.healed(review)));
  for (const review of healed) {
    const { state, current } = review;
    if (current.link && isActive(state) && current.startedAt === null) {
      await reviews.startExecution(review, current.number === 1 ? 'submit' : 'resubmit');
    }
  }
  return healed;
}
