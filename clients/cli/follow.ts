import { once } from 'node:events';
import type { WinnowClient } from '../../shared/api/client.ts';
import type { Review } from '../../shared/api/responses.ts';
import { WinnowError } from '../../shared/errors.ts';
import { isActive } from '../../shared/review/transitions.ts';
import { startProgress } from './progress.ts';

/** Shows progress until the review's present iteration ends. If `signal` aborts first, returns it still running. */
export async function follow(client: WinnowClient, start: Review, signal: AbortSignal): Promise<Review> {
  const display = startProgress();
  const interrupted = once(signal, 'abort').then(() => undefined);
  let review = start;
  try {
    while (isActive(review.state) && !signal.aborted) {
      if (review.progress) display.update(review.progress);
      review = (await Promise.race([client.get(start.id, { wait: display.pollSeconds }), interrupted])) ?? review;
      refuseSuperseded(start, review);
    }
    return review;
  } finally {
    display.stop();
  }
}

/** Cancels the iteration that was being followed, unless it has ended or been replaced in the meantime. */
export async function cancelFollowed(client: WinnowClient, followed: Review): Promise<Review> {
  const latest = await client.get(followed.id);
  refuseSuperseded(followed, latest);
  return isActive(latest.state) ? client.cancel(latest.id, { reason: 'interrupted at the command line' }) : latest;
}

function refuseSuperseded(followed: Review, { id, iteration }: Review): void {
  if (iteration === followed.iteration) return;
  throw new WinnowError(
    'superseded',
    `Iteration ${followed.iteration} of review ${id} was superseded by iteration ${iteration}. ` +
      `Follow that one with: winnow review status ${id} --wait`,
  );
}
