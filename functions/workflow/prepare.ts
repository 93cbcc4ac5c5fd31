import pMap from 'p-map';
import { digest } from '../../shared/hash.ts';
import { openingLedger } from '../../shared/plan/opening-ledger.ts';
import { DEFAULT_PARALLEL } from '../../shared/review/review-types.ts';
import { sourceKeys } from '../../shared/store/blob-keys.ts';
import { planSubmission } from '../plan-submission.ts';
import type { WorkflowServices } from '../services.ts';
import { fetchRemote } from './fetch-remote.ts';
import { IterationRef, openIteration } from './iteration.ts';

export async function prepare(
  services: WorkflowServices,
  input: unknown,
): Promise<{ units: number[]; parallel: number }> {
  const running = await openIteration(services, IterationRef.parse(input));
  const { review, blobs, ledger } = running;
  const parallel = review.current.options.parallel ?? DEFAULT_PARALLEL;
  // The ledger is written last, so a repeated step that finds it has nothing left to do.
  const earlier = await ledger.read();
  if (earlier) return { units: [...earlier.needs.keys()], parallel };

  const keys = sourceKeys(review, review.current);
  await fetchRemote(services, running, keys);
  const planned = await planSubmission(services, review, review.current, keys);
  await Promise.all([
    blobs.put('plan', planned.plan),
    blobs.put('brief', planned.brief),
    blobs.put('diffs', [...planned.diffs]),
    blobs.put(
      'fingerprints',
      [...planned.diffs].map(([path, hunks]) => [
        path,
        digest(
          hunks.map(({ lines }) => lines),
          8,
        ),
      ]),
    ),
    blobs.put('renames', [...planned.renames]),
    pMap(planned.units, (unit, index) => blobs.put(`unit-${index}`, unit), { concurrency: 16 }),
  ]);
  await ledger.create(openingLedger(planned, parallel, Date.now()));
  return { units: [...planned.units.keys()], parallel };
}
