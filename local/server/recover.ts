// What a worker does first, so that nothing which died goes on looking busy or holding a slot.
import { ReviewService } from '../../functions/service/review-service.ts';
import type { EventServices } from '../../functions/service/services.ts';
import { isRunning } from '../../shared/core/review/record.ts';
import { isActive, REVIEW_STATES } from '../../shared/core/review/transitions.ts';
import { freeSlot, slotHolders } from '../../shared/service/deployment/slots.ts';
import type { Execution } from './messages.ts';

const PAGE_SIZE = 100;

/** One bad record must not keep the server from starting, so faults are logged. */
export async function recover(services: EventServices, orphans: Execution[]): Promise<void> {
  const reviews = new ReviewService(services);
  const { table, workflow, logFault } = services;

  /** Every step can be repeated, but a review that had begun may be what killed the worker, and would again. */
  async function resume({ name, input }: Execution): Promise<void> {
    if (input.event === 'submit' || input.event === 'resubmit') {
      const review = await reviews.store.get(input.reviewId);
      if (isRunning(review, input.iteration) && review.state === 'under_review') return;
    }
    await workflow.start(name, input);
  }

  /** A review that died just after it ended has still to be published, which frees its slot. */
  async function publishHolders(): Promise<void> {
    for (const id of await slotHolders(table)) {
      const review = await reviews.store.get(id);
      if (!review) await freeSlot(table, id, Number.MAX_SAFE_INTEGER);
      else if (!isActive(review.state)) await reviews.startExecution(review, 'submit');
    }
  }

  async function endDead(state: (typeof REVIEW_STATES)[number]): Promise<void> {
    let cursor: string | undefined;
    do {
      const page = await reviews.store.list({ state, limit: PAGE_SIZE, cursor }, () => true);
      for (const review of page.reviews) await reviews.healed(review).catch(logFault);
      cursor = page.cursor ?? undefined;
    } while (cursor);
  }

  for (const orphan of orphans) await resume(orphan).catch(logFault);
  await publishHolders().catch(logFault);
  for (const state of REVIEW_STATES.filter(isActive)) await endDead(state).catch(logFault);
}
