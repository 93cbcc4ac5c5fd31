// The bill, the time and the quote's accuracy, against a stand-in that thinks.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { billFor } from '../test/support/messages-api/prices.ts';
import { type Profile, startThinkingModel } from '../test/support/thinking-model.ts';
import type { Case } from './cases.ts';
import { auditCase, forEachCase, printHeading, printRow, type ReviewOptions, reviewCase } from './review-case.ts';

interface ThinkingOptions extends ReviewOptions {
  profile: Profile;
  seeds: number;
  speed: number;
  /** The most times that a review is repeated to complete it. */
  rounds: number;
  jobs: number;
}

type Run = Awaited<ReturnType<typeof runInRounds>> & {
  estimate: { costCents: number; lowCents?: number; highCents?: number };
};

/** The most files in each group of `sized` cases. */
const GROUP_LIMITS = [10, 30, 100, Number.POSITIVE_INFINITY];
const COLUMNS = [
  'Files',
  'Complete',
  'Mean cents',
  'Cut off',
  'Median seconds',
  'Mean calls',
  'Peak calls',
  '429s',
  'Quoted cents',
  'In range',
];

export async function benchThinking(cases: Case[], options: ThinkingOptions): Promise<void> {
  const runsByCase = new Map<Case, Run[]>();
  printHeading(['Case', ...COLUMNS]);
  await forEachCase(cases, options.jobs, async (entry) => {
    const estimate = await estimateFor(entry, options);
    const runs: Run[] = [];
    for (let seed = 1; seed <= options.seeds; seed++)
      runs.push({ ...(await runInRounds(entry, seed, options)), estimate });
    runsByCase.set(entry, runs);
    printRow([entry.id, ...summarize(runs)]);
  });
  printGroups([...runsByCase].flatMap(([{ kind }, runs]) => (kind === 'sized' ? runs : [])));
  if (options.rounds > 1) printRounds(runsByCase);
}

async function estimateFor(entry: Case, options: ThinkingOptions) {
  const { api } = await startThinkingModel();
  try {
    return (await reviewCase(entry, api, { ...options, dryRun: true })).result.estimate;
  } finally {
    await api.close();
  }
}

async function runInRounds(entry: Case, seed: number, options: ThinkingOptions) {
  const { api, clock } = await startThinkingModel({ ...options, seed });
  const home = mkdtempSync(join(tmpdir(), 'winnow-rounds-'));
  const read = new Set<string>();
  const rounds: { newlyRead: number; cents: number }[] = [];
  let realSeconds = 0;
  let files = [];
  try {
    do {
      const before = { read: read.size, cents: api.billedCents() };
      const { result, seconds } = await reviewCase(entry, api, { ...options, home });
      files = result.files;
      realSeconds += seconds;
      for (const { path, disposition } of files) if (['reviewed', 'folded'].includes(disposition)) read.add(path);
      rounds.push({ newlyRead: read.size - before.read, cents: api.billedCents() - before.cents });
    } while (!isComplete(files) && rounds.length < options.rounds);
  } finally {
    await api.close();
    rmSync(home, { recursive: true, force: true });
  }
  if (seed === 1) auditCase(entry, files, api.calls);
  return {
    seed,
    files: files.length,
    isComplete: isComplete(files),
    rounds,
    cents: api.billedCents(),
    cutOffCents: sum(api.calls.filter(({ stopReason }) => stopReason === 'max_tokens').map(billFor)),
    seconds: realSeconds + clock.skippedSeconds(),
    calls: api.calls.length,
    peakCalls: api.maxInFlight,
    rateLimited: api.rateLimited,
  };
}

const isComplete = (files): boolean => files.every(({ disposition }) => disposition !== 'unreviewed');

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** A quote is for one round under the cap, so it is held against the first. */
function isInRange({ rounds: [{ cents }], estimate }: Run): boolean {
  return cents >= estimate.lowCents && cents <= estimate.highCents;
}

function summarize(runs: Run[]): unknown[] {
  const total = (figure: (run: Run) => number) => sum(runs.map(figure));
  const mean = (figure: (run: Run) => number) => (total(figure) / runs.length).toFixed(1);
  const howMany = (holds: (run: Run) => boolean) => `${runs.filter(holds).length} of ${runs.length}`;
  const sizes = runs.map(({ files }) => files);
  return [
    [...new Set([Math.min(...sizes), Math.max(...sizes)])].join('–'),
    howMany((run) => run.isComplete),
    mean((run) => run.cents),
    `${((100 * total((run) => run.cutOffCents)) / (total((run) => run.cents) || 1)).toFixed(1)}%`,
    Math.round(median(runs.map(({ seconds }) => seconds))),
    mean((run) => run.calls),
    Math.max(...runs.map(({ peakCalls }) => peakCalls)),
    total((run) => run.rateLimited),
    mean((run) => run.estimate.costCents),
    runs[0].estimate.lowCents === undefined ? 'no range' : howMany(isInRange),
  ];
}

function printGroups(runs: Run[]): void {
  if (runs.length === 0) return;
  console.log();
  printHeading(COLUMNS);
  for (const limit of GROUP_LIMITS) {
    const group = runs.filter(({ files }) => GROUP_LIMITS.find((most) => files <= most) === limit);
    if (group.length > 0) printRow(summarize(group));
  }
}

function printRounds(runsByCase: Map<Case, Run[]>): void {
  console.log();
  printHeading(['Case', 'Seed', 'Complete', 'Rounds', 'Total cents', 'Files newly read', 'Cents by round']);
  for (const [{ id }, runs] of runsByCase) {
    for (const { seed, isComplete, rounds, cents } of runs) {
      const newlyRead = rounds.map((round) => round.newlyRead).join(', ');
      const bills = rounds.map((round) => Math.round(round.cents)).join(', ');
      printRow([id, seed, isComplete ? 'yes' : 'no', rounds.length, cents.toFixed(1), newlyRead, bills]);
    }
  }
}
