// node scripts/run.mjs bench/fuzz.ts search|growth|limits [--only TEXT] [--seed N] [--scale N]
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import '../test/support/clean-environment.ts';
import { READERS } from '../test/faults/fuzz/readers.ts';
import { fuzz } from '../test/faults/fuzz/target.ts';
import { closeService, TARGETS } from '../test/faults/fuzz/targets.ts';
import { scratchDir, scratchRoot } from '../test/support/scratch.ts';
import { findGrowth } from './fuzz-growth.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', default: '' },
    seed: { type: 'string', default: '1' },
    scale: { type: 'string', default: '20' },
  },
});
const isChosen = ({ name }: { name: string }): boolean => new RegExp(values.only).test(name);

/** The test suite's targets, with more inputs and another seed. */
async function search(): Promise<boolean> {
  const [seed, scale] = [Number(values.seed), Number(values.scale)];
  let passed = true;
  for (const target of TARGETS.filter(isChosen)) {
    try {
      const telling = await fuzz(target, { seed, scale });
      console.log(`ok    ${target.name} (${telling} of ${Math.ceil(target.runs * scale)} inputs checked in full)`);
    } catch (error) {
      console.log(`FAIL  ${target.name}\n${error.message.slice(0, 1500)}\n`);
      passed = false;
    }
  }
  await closeService();
  return passed;
}

async function growth(): Promise<boolean> {
  let passed = true;
  for (const reader of READERS.filter(isChosen)) {
    const faults = await findGrowth(reader, Number(values.seed), Number(values.scale));
    console.log([`${faults.length > 0 ? 'FAIL' : 'ok  '}  ${reader.name}`, ...faults].join('\n      '));
    passed &&= faults.length === 0;
  }
  return passed;
}

/** Needs a build. Each figure is that of the largest process that the case started. */
async function limits(): Promise<boolean> {
  process.env.WINNOW_TEST_DIST ??= resolve('dist');
  const { OVERSIZED } = await import('../test/faults/fuzz/oversized.ts');
  const [probe, peaks] = ['probe.cjs', 'peaks'].map((name) => join(scratchDir(), name));
  const record = `require('fs').appendFileSync(${JSON.stringify(peaks)}, process.resourceUsage().maxRSS + '\\n')`;
  writeFileSync(probe, `process.on('exit', () => ${record});`);
  let passed = true;
  console.log('| Input | Outcome | Seconds | Peak MB |\n| --- | --- | --- | --- |');
  for (const { name, expected, prepare } of OVERSIZED.filter(isChosen)) {
    writeFileSync(peaks, '0\n');
    const run = await prepare();
    const started = performance.now();
    const outcome = await run(`--require ${probe}`).catch(String);
    const seconds = (performance.now() - started) / 1000;
    const peak = Math.max(...readFileSync(peaks, 'utf8').split('\n').map(Number)) / 1024;
    const shown = expected.test(outcome) ? 'refused' : `FAIL: ${outcome.slice(0, 500)}`;
    console.log(`| ${name} | ${shown} | ${seconds.toFixed(1)} | ${peak.toFixed(0)} |`);
    passed &&= expected.test(outcome);
  }
  return passed;
}

const mode = { search, growth, limits }[positionals[0] ?? 'search'];
if (!mode) throw new Error('Choose search, growth or limits.');
try {
  process.exitCode = (await mode()) ? 0 : 1;
} finally {
  rmSync(scratchRoot(process.pid), { recursive: true, force: true });
}
