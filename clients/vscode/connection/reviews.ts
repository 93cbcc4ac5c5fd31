import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { type Progress, Review } from '../../../shared/contracts/api/responses.ts';
import { WinnowError } from '../../../shared/core/base/errors.ts';
import { isActive } from '../../../shared/core/review/transitions.ts';
import { type ReviewRequest, reviewArguments } from './review-request.ts';
import type { RunCommand } from './run-command.ts';

const Submitted = z.union([Review, z.object({ empty: z.literal(true), message: z.string() })]);
export type Submitted = z.infer<typeof Submitted>;

/** Each look starts a process, so they thin out as a review goes on. */
const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 2000;

/** Reviews, through the command line. Cancelling is a command too, since Windows has no signal to ask with. */
export class Reviews {
  constructor(private readonly run: RunCommand) {}

  submit(request: ReviewRequest): Promise<Submitted> {
    return this.run(Submitted, reviewArguments(request));
  }

  get(id: string): Promise<Review> {
    return this.run(Review, ['review', 'status', asId(id)]);
  }

  dismiss(id: string, issue: string, reason: string): Promise<Review> {
    return this.run(Review, ['review', 'dismiss', asId(id), asId(issue), `--reason=${reason}`]);
  }

  /** Returns the review once its iteration has ended. If `signal` aborts, cancels it. */
  async follow(start: Review, signal: AbortSignal, report: (progress: Progress) => void): Promise<Review> {
    let review = start;
    for (let pause = FIRST_PAUSE_MS; isActive(review.state); pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
      if (review.progress) report(review.progress);
      await sleep(pause, undefined, { signal }).catch(() => undefined);
      review = await this.get(start.id);
      if (review.iteration !== start.iteration) {
        throw new WinnowError('superseded', `Review ${start.id} was started again from somewhere else.`);
      }
      if (signal.aborted && isActive(review.state)) return this.cancel(start.id);
    }
    return review;
  }

  private async cancel(id: string): Promise<Review> {
    try {
      return await this.run(Review, ['review', 'cancel', asId(id), '--reason=cancelled in the editor']);
    } catch (error) {
      // It may have ended since the last look.
      const review = await this.get(id);
      if (isActive(review.state)) throw error;
      return review;
    }
  }
}

/** Ids come from a server, and must not pass for flags. */
function asId(id: string): string {
  if (/^\w[\w-]*$/.test(id)) return id;
  throw new WinnowError('bad_output', 'The result holds an id that Winnow would not make.');
}
