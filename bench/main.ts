// npm run bench -- --clones DIR [--dist DIR] [--peer PROGRAM] [CASE or KIND...]; docs/benchmarks.md has the method.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { startMessagesApi } from '../test/support/messages-api/server.ts';
import { refutesEverything } from '../test/support/scripted-model.ts';
import { audit } from './audit.ts';
import { type Case, loadCases } from './cases.ts';
import { measure } from './measure.ts';
import { runPeer } from './peer.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    clones: { type: 'string', default: 'clones' },
    dist: { type: 'string', default: 'dist' },
    peer: { type: 'string' },
    latency: { type: 'string', default: '0' },
    runs: { type: 'string', default: '1' },
    'max-cost': { type: 'string', default: '1' },
    'dry-run': { type: 'boolean', default: false },
  },
});
const latencyMs = Number(values.latency);

async function runWinnow(entry: Case) {
  const api = await startMessagesApi({ answer: refutesEverything, latencyMs });
  const change = ['--repo', entry.dir, '--base', entry.base, '--commit', entry.head];
  const flags = ['--max-cost', values['max-cost'], '--format', 'json', ...(values['dry-run'] ? ['--dry-run'] : [])];
  const winnow = [process.execPath, resolve(values.dist, 'winnow.js')];
  const run = await measure([...winnow, 'review', ...change, ...flags], api.env);
  await api.close();
  if (run.status === 2 || api.rejected.length > 0) throw new Error(`${entry.id} failed: ${run.stderr}`);
  const printed = JSON.parse(run.stdout);
  return { ...run, api, result: printed.result ?? printed };
}

/** The run of median time, with the peak memory of them all. */
async function repeated(run) {
  const runs = [];
  for (let count = 0; count < Number(values.runs); count++) runs.push(await run());
  const median = runs.sort((a, b) => a.seconds - b.seconds)[Math.floor(runs.length / 2)];
  return { ...median, megabytes: Math.max(...runs.map(({ megabytes }) => megabytes)) };
}

const row = (cells: unknown[]): void => console.log(`| ${cells.join(' | ')} |`);
const costs = ({ api, seconds, megabytes }) => [
  api.calls.length,
  api.inputTokens(),
  api.billedCents().toFixed(1),
  seconds.toFixed(2),
  Math.round(megabytes),
];

const COSTS = ['Calls', 'Input tokens', 'Cents', 'Seconds', 'MB'];
const COLUMNS = [
  'Case',
  'Files',
  'Unreviewed',
  'Issues',
  'Lines sent',
  ...COSTS,
  ...(values.peer ? COSTS.map((name) => `Peer: ${name}`) : []),
];

async function runCase(entry: Case): Promise<void> {
  const ours = await repeated(() => runWinnow(entry));
  const peer = values.peer && (await repeated(() => runPeer(values.peer, entry, latencyMs)));
  const { files, issues = [] } = ours.result;
  const { faults, linesSeen } = values['dry-run'] ? { faults: [], linesSeen: 0 } : audit(entry, files, ours.api.calls);
  const unreviewed = files.filter(({ disposition }) => disposition === 'unreviewed').length;
  row([entry.id, files.length, unreviewed, issues.length, linesSeen, ...costs(ours), ...(peer ? costs(peer) : [])]);
  for (const fault of faults.slice(0, 5)) console.error(`${entry.id}: ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}

const cases = loadCases(values.clones, positionals);
const failed: string[] = [];
row(COLUMNS);
row(COLUMNS.map(() => '---'));
for (const entry of cases) {
  try {
    await runCase(entry);
  } catch (error) {
    // A whole run is long, so the other cases go on.
    console.error(error);
    failed.push(entry.id);
    process.exitCode = 1;
  }
}
for (const id of failed) console.log(`- Failed, and not counted: ${id}`);
