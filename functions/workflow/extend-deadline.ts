import { deadlineMinutesFor } from '../../shared/core/review/deadline.ts';
import { deadlineOf, isRunning, type ReviewRecord } from '../../shared/core/review/record.ts';
import { forecast } from '../../shared/pipeline/plan/forecast.ts';
import type { Plan } from '../../shared/pipeline/plan/plan.ts';
import { keepSlot, SLOT_GRACE_MS } from '../../shared/service/deployment/slots.ts';
import { ReviewStore } from '../../shared/service/store/review-store.ts';
import type { WorkflowServices } from '../service/services.ts';

/** Gives a long plan the time that its cap pays for, and keeps its slot as long. An ordinary one writes nothing. */
export async function extendDeadline(services: WorkflowServices, review: ReviewRecord, plan: Plan): Promise<void> {
  const deadlineMinutes = deadlineMinutesFor(review.type, forecast(plan.workload, plan).seconds);
  if (deadlineMinutes === undefined) return;
  const { number } = review.current;
  const stored = await new ReviewStore(services).update(review.id, (latest) =>
    isRunning(latest, number) && deadlineMinutes > (latest.current.deadlineMinutes ?? 0)
      ? { ...latest, current: { ...latest.current, deadlineMinutes } }
      : undefined,
  );
  if (isRunning(stored, number)) await keepSlot(services.table, review.id, number, deadlineOf(stored) + SLOT_GRACE_MS);
}
