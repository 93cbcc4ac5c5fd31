import pMap from 'p-map';
import { type Ledger, usageOf } from '../../shared/budget/ledger.ts';
import { Superseded, WinnowError } from '../../shared/errors.ts';
import type { Plan } from '../../shared/plan/plan.ts';
import { durationOf } from '../../shared/review/record.ts';
import type { Assessment } from '../../shared/review/result.ts';
import { type PieceResult, unreadPiece } from '../../shared/reviewer/piece-result.ts';
import type { IterationBlobs, StoredResult } from '../../shared/store/iteration-blobs.ts';
import { buildResult, gather } from '../../shared/synthesis/build-result.ts';
import { synthesize as askModel } from '../../shared/synthesis/synthesize.ts';
import type { WorkflowServices } from '../services.ts';
import { IterationRef, openIteration, type RunningIteration } from './iteration.ts';
import { withReviewer } from './with-reviewer.ts';

export async function synthesize(services: WorkflowServices, input: unknown): Promise<{ assessment: Assessment }> {
  const running = await openIteration(services, IterationRef.parse(input));
  const { summary } = (await running.blobs.result()) ?? (await makeResult(services, running));
  return { assessment: summary.assessment };
}

async function makeResult(services: WorkflowServices, running: RunningIteration): Promise<StoredResult> {
  const { review, blobs, cache } = running;
  const [plan, brief] = await Promise.all([blobs.get('plan'), blobs.get('brief'), readLedger(running)]);
  const gathered = gather(plan, await unitResults(blobs, plan));
  const synthesis =
    gathered.anyRead && plan.setAside !== null
      ? await withReviewer(services, running, 'synthesis', (reviewer) =>
          askModel(reviewer, gathered, { cache, reviewId: review.id }),
        )
      : undefined;
  const result = buildResult({
    plan,
    gathered,
    synthesis,
    diffs: new Map((synthesis ?? gathered).findings.length > 0 ? await blobs.get('diffs') : []),
    suggestions: review.current.options.suggestions ?? true,
    model: brief.model,
    usage: usageOf(await readLedger(running), durationOf(review.current, Date.now())),
  });
  const commits = review.current.source.kind === 'git' ? await blobs.get('commits') : undefined;
  await blobs.putResult({ ...result, commits });
  return result;
}

/** @throws The fault that halted the units, if one did. */
async function readLedger(running: RunningIteration): Promise<Ledger> {
  const ledger = await running.ledger.read();
  if (!ledger) throw new Superseded();
  if (ledger.halted) throw new WinnowError(ledger.halted.code, ledger.halted.message);
  return ledger;
}

function unitResults(blobs: IterationBlobs, { units }: Plan): Promise<PieceResult[][]> {
  return pMap(
    units,
    async (paths, unit) =>
      (await blobs.find(`outcome-${unit}`)) ?? paths.map((path) => unreadPiece(path, 'reviewer failed')),
    { concurrency: 32 },
  );
}
