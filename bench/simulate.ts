// Long runs of the simulation in test/faults/simulation, and the replay of one seed.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import pMap from 'p-map';
import { PLANTED_BUGS } from '../test/faults/simulation/planted-bugs.ts';
import { buildSimulator, type Job, type Report } from '../test/faults/simulation/simulator.ts';

const SCHEDULES_PER_PROCESS = 2500;

function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1.');
}

const options = new Command('node scripts/run.mjs bench/simulate.ts')
  .option('--schedules <count>', 'how many seeds to run', wholeNumber, 1000)
  .option('--from <seed>', 'the first seed', wholeNumber, 1)
  .option('--jobs <count>', 'how many processes to run at once', wholeNumber, 1)
  .option('--replay <seed>', 'run one seed, and print its trace to standard error', wholeNumber)
  .addOption(new Option('--plant <bug>', 'put a known bug into the product').choices(Object.keys(PLANTED_BUGS)))
  .parse()
  .opts<{ schedules: number; from: number; jobs: number; replay?: number; plant?: string }>();

function jobsOf({ schedules, from, jobs, replay }: typeof options): Job[] {
  if (replay) return [{ from: replay, schedules: 1, trace: true }];
  const size = Math.min(SCHEDULES_PER_PROCESS, Math.ceil(schedules / jobs));
  return Array.from({ length: Math.ceil(schedules / size) }, (_, index) => ({
    from: from + index * size,
    schedules: Math.min(size, schedules - index * size),
  }));
}

function print(reports: Report[]): void {
  const total = (count: (report: Report) => number): number => reports.reduce((sum, one) => sum + count(one), 0);
  for (const name of [...new Set(reports.flatMap(({ tally }) => Object.keys(tally)))].sort()) {
    console.log(`${String(total(({ tally }) => tally[name] ?? 0)).padStart(8)}  ${name}`);
  }
  const failures = reports.flatMap((report) => report.failures);
  const schedules = total((report) => report.schedules);
  const each = (count: (report: Report) => number): number => Math.round(total(count) / schedules);
  console.log(
    `${failures.length} of ${schedules} schedules failed. Each took ${each(({ events }) => events)} events and ${each(({ cpuMs }) => cpuMs)} ms of CPU.`,
  );
  if (failures.length > 0) process.exitCode = 1;
}

const folder = mkdtempSync(join(tmpdir(), 'winnow-simulation-'));
try {
  const simulate = await buildSimulator(folder, options.plant ? PLANTED_BUGS[options.plant] : undefined);
  print(await pMap(jobsOf(options), simulate, { concurrency: options.jobs }));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
