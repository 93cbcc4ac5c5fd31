import { takeSlot } from '../../shared/deployment/slots.ts';
import { WinnowError } from '../../shared/errors.ts';
import { TYPE_DEFAULTS } from '../../shared/review/review-types.ts';
import type { PlanningServices } from '../services.ts';
import { IterationRef, openIteration } from './iteration.ts';

const LONGEST_WAIT_HOURS = 2;
const SLOT_GRACE_MINUTES = 5;

/** A `waitSeconds` of 0 admits the iteration. */
export async function admit(services: PlanningServices, input: unknown): Promise<{ waitSeconds: number }> {
  const { slots } = services.policy;
  if (slots === undefined) return { waitSeconds: 0 };
  const { id, type, current } = (await openIteration(services, IterationRef.parse(input))).review;
  const until = Date.now() + (TYPE_DEFAULTS[type].deadlineMinutes + SLOT_GRACE_MINUTES) * 60_000;
  if (await takeSlot(services.table, id, { iteration: current.number, priority: current.priority, until }, slots))
    return { waitSeconds: 0 };

  const waitedSeconds = (Date.now() - Date.parse(current.requestedAt)) / 1000;
  if (waitedSeconds > LONGEST_WAIT_HOURS * 3600) {
    throw new WinnowError(
      'busy',
      `No slot came free in ${LONGEST_WAIT_HOURS} hours. Resubmit the review, as urgent if it cannot wait.`,
    );
  }
  // Each look costs state transitions and history, so they grow rarer.
  return { waitSeconds: Math.min(Math.max(1, Math.ceil(waitedSeconds / 4)), 30) };
}
