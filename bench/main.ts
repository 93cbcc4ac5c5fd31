// npm run bench -- --clones DIR [CASE or KIND...]; docs/benchmarks.md has the method.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { startMessagesApi } from '../test/support/messages-api/server.ts';
import { findsNothing } from '../test/support/scripted-model.ts';
import { audit } from './audit.ts';
import { type Case, loadCases } from './cases.ts';
import { measure } from './measure.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    clones: { type: 'string', default: 'clones' },
    latency: { type: 'string', default: '0' },
    runs: { type: 'string', default: '1' },
    'max-cost': { type: 'string', default: '1' },
  },
});

async function runWinnow(entry: Case) {
  const api = await startMessagesApi({ answer: findsNothing, latencyMs: Number(values.latency) });
  const flags = ['--repo', entry.dir, '--base', entry.base, '--commit', entry.head, '--max-cost', values['max-cost']];
  const run = await measure(
    [process.execPath, resolve('dist/winnow.js'), 'review', ...flags, '--format', 'json'],
    api.env,
  );
  await api.close();
  if (run.status === 2 || api.rejected.length > 0) throw new Error(`${entry.id} failed: ${run.stderr}`);
  return { ...run, api, result: JSON.parse(run.stdout).result };
}

const row = (cells: unknown[]): void => console.log(`| ${cells.join(' | ')} |`);
const COLUMNS = [
  'Case',
  'Files',
  'Unreviewed',
  'Issues',
  'Lines seen',
  'Calls',
  'Input tokens',
  'Cents',
  'Seconds',
  'MB',
];

const cases = loadCases(values.clones, positionals);
row(COLUMNS);
row(COLUMNS.map(() => '---'));
for (const entry of cases) {
  const runs = [];
  for (let count = 0; count < Number(values.runs); count++) runs.push(await runWinnow(entry));
  const { api, result, seconds } = runs.sort((a, b) => a.seconds - b.seconds)[Math.floor(runs.length / 2)];
  const { faults, linesSeen } = audit(entry, result.files, api.calls);
  row([
    entry.id,
    result.files.length,
    result.files.filter(({ disposition }) => disposition === 'unreviewed').length,
    result.issues.length,
    linesSeen,
    api.calls.length,
    api.inputTokens(),
    api.billedCents().toFixed(1),
    seconds.toFixed(2),
    Math.round(Math.max(...runs.map(({ megabytes }) => megabytes))),
  ]);
  for (const fault of faults.slice(0, 5)) console.error(`${entry.id}: ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}
