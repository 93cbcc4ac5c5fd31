// Synthesis needs only the readings, so the last unit to finish reading asks for it while suspicions are being checked.
// The answer goes to the cache, where the Synthesize step finds it. If it is not there, that step asks itself.
import pMap from 'p-map';
import { noteReading } from '../../shared/pipeline/budget/ledger.ts';
import { synthesisInput } from '../../shared/pipeline/plan/synthesis-input.ts';
import type { PieceResult } from '../../shared/pipeline/reviewer/piece-result.ts';
import { askEarly } from '../../shared/pipeline/synthesis/synthesize.ts';
import type { WorkflowServices } from '../service/services.ts';
import type { RunningIteration } from './iteration.ts';
import { withReviewer } from './with-reviewer.ts';

export async function shareReading(
  services: WorkflowServices,
  running: RunningIteration,
  unit: number,
  reading: PieceResult[],
): Promise<void> {
  const { blobs, ledger, cache, review } = running;
  await blobs.put(`reading-${unit}`, reading);
  const noted = await ledger.update((current) => current && noteReading(current, unit));
  if (!noted || noted.readers?.length !== noted.needs.length || noted.readers.at(-1) !== unit) return;
  const [plan, readings] = await Promise.all([
    blobs.get('plan'),
    pMap(noted.needs.keys(), (index) => blobs.get(`reading-${index}`), { concurrency: 32 }),
  ]);
  if (plan.setAside === 0 || !readings.flat().some(({ suspected }) => suspected)) return;
  const input = synthesisInput(plan, readings);
  const isAnswered = await withReviewer(services, running, 'synthesis', (reviewer) =>
    askEarly(reviewer, input, { cache, reviewId: review.id }),
  );
  if (isAnswered) await ledger.update((current) => current && { ...current, setAside: 0 });
}
