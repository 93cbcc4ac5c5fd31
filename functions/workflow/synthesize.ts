import pMap from 'p-map';
import { type Ledger, usageOf } from '../../shared/budget/ledger.ts';
import { Superseded, WinnowError } from '../../shared/errors.ts';
import type { Plan } from '../../shared/plan/plan.ts';
import { reassess } from '../../shared/review/assessment.ts';
import { durationOf } from '../../shared/review/record.ts';
import type { Assessment } from '../../shared/review/result.ts';
import { type PieceResult, unreadPiece } from '../../shared/reviewer/piece-result.ts';
import type { Reviewer } from '../../shared/reviewer/reviewer.ts';
import { withEarlierIssues } from '../../shared/rounds/earlier-issues.ts';
import { type FinishedRound, finishRound, settledFiles } from '../../shared/rounds/finish-round.ts';
import { IterationBlobs, type StoredResult } from '../../shared/store/iteration-blobs.ts';
import { MemoryStore } from '../../shared/store/memory-store.ts';
import { buildResult, gather } from '../../shared/synthesis/build-result.ts';
import { synthesize as askModel, type Synthesis } from '../../shared/synthesis/synthesize.ts';
import type { WorkflowServices } from '../services.ts';
import { IterationRef, openIteration, type RunningIteration } from './iteration.ts';
import { withReviewer } from './with-reviewer.ts';

export async function synthesize(services: WorkflowServices, input: unknown): Promise<{ assessment: Assessment }> {
  const running = await openIteration(services, IterationRef.parse(input));
  const { summary } = (await running.blobs.result()) ?? (await makeResult(services, running));
  return { assessment: summary.assessment };
}

async function makeResult(services: WorkflowServices, running: RunningIteration): Promise<StoredResult> {
  const { review, blobs, cache, sources } = running;
  const { lastResult, current } = review;
  const [plan, brief, fingerprints, earlier, dismissals] = await Promise.all([
    blobs.get('plan'),
    blobs.get('brief'),
    blobs.get('fingerprints'),
    lastResult === null ? undefined : new IterationBlobs(services.blobs, review, lastResult).result(),
    new MemoryStore(services.table, review.repo).all('dismissal'),
    readLedger(running),
  ]);
  const gathered = gather(plan, await unitResults(blobs, plan));
  const isSettled = settledFiles(earlier, fingerprints);
  const finish = async (reviewer?: Reviewer): Promise<{ synthesis: Synthesis | undefined; round: FinishedRound }> => {
    const synthesis =
      reviewer && plan.setAside !== null
        ? await askModel(reviewer, gathered, { cache, reviewId: review.id, isSettled })
        : undefined;
    const { findings } = synthesis ?? gathered;
    const found = { findings, files: gathered.files, patterns: synthesis?.patterns ?? [] };
    const suggestions = current.options.suggestions ?? true;
    return {
      synthesis,
      round: await finishRound({
        ...found,
        iteration: current.number,
        suggestions,
        earlier: withEarlierIssues(earlier, current.earlierIssues),
        dismissals,
        brief,
        sources,
        reviewer,
      }),
    };
  };
  const { synthesis, round } = await (gathered.anyRead
    ? withReviewer(services, running, 'synthesis', finish)
    : finish());

  const usage = usageOf(await readLedger(running), durationOf(current, Date.now()));
  const { summary, details } = buildResult({ plan, gathered, synthesis, round, model: brief.model, usage });
  const { dismissed, cited } = round;
  const commits = current.source.kind === 'git' ? await blobs.get('commits') : undefined;
  const result = { summary: reassess(summary, details, dismissed), details, commits, dismissed, cited, fingerprints };
  await blobs.putResult(result);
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
