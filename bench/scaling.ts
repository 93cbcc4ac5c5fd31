// node scripts/run.mjs bench/scaling.ts --clones DIR [--folder PATH] [CASE]
// Times a dry run of one folder of a case, and of ten copies of that folder side by side.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { loadCases } from './cases.ts';
import { measure } from './measure.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { clones: { type: 'string', default: 'clones' }, folder: { type: 'string', default: 'lib/modules' } },
});
const [entry] = loadCases(values.clones, positionals.length > 0 ? positionals : ['mig-renovate-ts-ext']);
const dir = mkdtempSync(join(tmpdir(), 'winnow-scaling-'));
const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com'];
const git = (args: string[], input?: string): string =>
  execFileSync('git', [...identity, ...args], {
    cwd: dir,
    input,
    encoding: 'utf8',
    env: { PATH: process.env.PATH },
  }).trim();

function commitOfCopies(source: string, copies: number, parent?: string): string {
  const folder = git(['rev-parse', `${source}:${values.folder}`]);
  const tree = git(
    ['mktree'],
    Array.from({ length: copies }, (_, copy) => `040000 tree ${folder}\tcopy${copy}\n`).join(''),
  );
  return git(['commit-tree', '-m', 'Copies', ...(parent ? ['-p', parent] : []), tree]);
}

try {
  git(['clone', '-q', '--bare', '--shared', resolve(entry.dir), '.']);
  console.log('| Files | Seconds | MB |\n| --- | --- | --- |');
  for (const copies of [1, 10]) {
    const base = commitOfCopies(entry.base, copies);
    const change = ['--repo', dir, '--base', base, '--commit', commitOfCopies(entry.head, copies, base)];
    const run = await measure(
      [process.execPath, resolve('dist/winnow.js'), 'review', ...change, '--dry-run', '--format', 'json'],
      {},
    );
    if (run.status !== 0) throw new Error(run.stderr);
    console.log(
      `| ${JSON.parse(run.stdout).files.length} | ${run.seconds.toFixed(2)} | ${Math.round(run.megabytes)} |`,
    );
  }
} finally {
  rmSync(dir, { recursive: true, force: true });
}
