// npm run bench -- --clones DIR [--dist DIR] [--max-cost DOLLARS] [CASE or KIND...]; docs/benchmarks.md has the method.
//   [--profile heavy|light] [--seeds N] [--speed N] [--rounds N] [--jobs N]
//   --profile instant [--runs N] [--latency MS] [--dry-run] [--peer PROGRAM]
import { parseArgs } from 'node:util';
import { loadCases } from './cases.ts';
import { benchInstant } from './instant.ts';
import { benchThinking } from './thinking.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    clones: { type: 'string', default: 'clones' },
    dist: { type: 'string', default: 'dist' },
    'max-cost': { type: 'string', default: '1' },
    profile: { type: 'string', default: 'heavy' },
    seeds: { type: 'string' },
    speed: { type: 'string' },
    rounds: { type: 'string' },
    jobs: { type: 'string' },
    runs: { type: 'string' },
    latency: { type: 'string' },
    'dry-run': { type: 'boolean' },
    peer: { type: 'string' },
  },
});
const { profile, dist, peer } = values;

function count(flag: string, byDefault: number): number {
  const value = Number(values[flag] ?? byDefault);
  if (!Number.isInteger(value) || value < 1) throw new Error(`--${flag} must be a whole number, 1 or more.`);
  return value;
}

function refuse(...flags: string[]): void {
  const given = flags.find((flag) => flag in values);
  if (given) throw new Error(`--${given} does not go with --profile ${profile}.`);
}

const cases = loadCases(values.clones, positionals);
const common = { dist, maxCost: values['max-cost'] };
if (profile === 'instant') {
  refuse('seeds', 'speed', 'rounds', 'jobs');
  const latencyMs = Number(values.latency ?? 0);
  await benchInstant(cases, { ...common, runs: count('runs', 1), latencyMs, dryRun: values['dry-run'], peer });
} else if (profile === 'heavy' || profile === 'light') {
  refuse('runs', 'latency', 'dry-run', 'peer');
  await benchThinking(cases, {
    ...common,
    profile,
    seeds: count('seeds', 5),
    speed: count('speed', 100),
    rounds: count('rounds', 1),
    jobs: count('jobs', 3),
  });
} else {
  throw new Error('--profile must be heavy, light or instant.');
}
