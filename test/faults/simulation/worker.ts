// The bundle's entry: runs the schedules of one Job, and prints a Report as its last line.
import { runSchedule } from './schedule.ts';
import type { Job, Report } from './simulator.ts';

const LONG_RUN = 2000;

const { from, schedules, trace, until }: Job = JSON.parse(process.argv[2]);
if (!trace) Error.stackTraceLimit = 0;

const report: Report = { schedules: 0, events: 0, cpuMs: 0, tally: {}, failures: [], histories: [] };
for (let seed = from; seed < from + schedules; seed++) {
  const { tally, violations, history, scheduler } = await runSchedule(seed, trace ? console.error : undefined);
  report.schedules++;
  report.events += scheduler.events;
  report.histories.push(history);
  for (const [name, count] of Object.entries(tally)) report.tally[name] = (report.tally[name] ?? 0) + count;
  if (schedules >= LONG_RUN && report.schedules % 100 === 0) console.error(`Seeds ${from} to ${seed} have run.`);
  if (violations.length === 0) continue;
  report.failures.push({ seed, violations });
  if (!until) console.error(`Seed ${seed} fails "${violations[0].check}": ${violations[0].message}`);
  if (violations.some(({ check }) => check === until)) break;
}
const { user, system } = process.cpuUsage();
console.log(JSON.stringify({ ...report, cpuMs: (user + system) / 1000 }));
