// Sees every state that a review is ever in, as the API would show it at that moment.
import { wholeReviewView } from '../../../functions/service/views.ts';
import type { Review } from '../../../shared/contracts/api/responses.ts';
import type { ReviewRecord } from '../../../shared/core/review/record.ts';
import type { Stores } from './stores.ts';
import type { World } from './world.ts';

export interface Sighting {
  review: Review;
  at: number;
  /** When its iteration was first seen. */
  requestedAt: number;
  /** The comment whose command made this write, if one did. */
  commentId: string | undefined;
  /** The review just before. */
  previous: Review | undefined;
}

export class Witness {
  readonly sightings: Sighting[] = [];
  readonly latest = new Map<string, Sighting>();
  readonly gone = new Set<string>();
  onSighting: (sighting: Sighting) => void = () => {};

  constructor(world: World, stores: Stores) {
    stores.onPut = async ({ pk, sk, data }) => {
      if (sk !== 'review' || !pk.startsWith('review#')) return;
      const record = (data as { value: ReviewRecord }).value;
      if (!record.id) return void this.gone.add(pk.replace('review#', ''));
      const { input } = world.scheduler.current;
      const commentId =
        input?.event === 'sync' && 'commentId' in input.hostEvent ? input.hostEvent.commentId : undefined;
      const review = await wholeReviewView(stores.direct, record);
      const before = this.latest.get(review.id);
      const at = world.scheduler.now;
      const requestedAt = before?.review.iteration === review.iteration ? before.requestedAt : at;
      const sighting = { review, at, requestedAt, commentId, previous: before?.review };
      this.sightings.push(sighting);
      this.latest.set(review.id, sighting);
      if (before?.review.state !== review.state || requestedAt === at) {
        const why = review.error?.code ?? (review.decision ? 'by a person' : review.result?.assessment);
        world.count(`review: ${review.state}${why ? ` (${why})` : ''}`, `${review.id} ${review.iteration}`);
      }
      this.onSighting(sighting);
    };
  }

  live(): Review[] {
    return [...this.latest.values()].map(({ review }) => review).filter(({ id }) => !this.gone.has(id));
  }

  /** The last that was seen of that iteration. */
  iteration(id: string, number: number): Review | undefined {
    return this.sightings.findLast(({ review }) => review.id === id && review.iteration === number)?.review;
  }
}
