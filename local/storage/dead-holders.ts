import { ReviewService } from '../../functions/service/review-service.ts';
import type { EventServices } from '../../functions/service/services.ts';
import { isActive } from '../../shared/core/review/transitions.ts';
import { freeSlot, slotHolders } from '../../shared/service/deployment/slots.ts';

/** A command that was killed would otherwise keep its slot until someone read its review, or the slot lapsed. */
export async function freeDeadHolders(services: EventServices): Promise<void> {
  const reviews = new ReviewService(services);
  for (const id of await slotHolders(services.table)) {
    const stored = await reviews.store.get(id);
    const review = stored && (await reviews.healed(stored));
    if (review && isActive(review.state)) continue;
    await freeSlot(services.table, id, review?.current.number ?? Number.MAX_SAFE_INTEGER);
  }
}
