// A parser that breaks only when bundled would go unnoticed, since its files fall back to ordinary review.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { build } from 'esbuild';
import { bundleOptions } from '../../../../scripts/bundle-options.mjs';
import { scratchDir } from '../../../support/scratch.ts';
import { FORMATS } from './lock-files.ts';

const PROGRAM = `
  import { lockView } from './shared/pipeline/triage/views/lock/lock.ts';
  for (const [path, head] of JSON.parse(process.argv[2])) {
    const shown = await lockView.show({ file: { path, hunks: [] }, sides: async () => ({ base: '', head }) });
    console.log(path, shown !== undefined);
  }`;

test('every format is read from a bundle too', async () => {
  const outdir = scratchDir();
  const stdin = { contents: PROGRAM, resolveDir: process.cwd() };
  await build({ ...bundleOptions, stdin, outdir, splitting: true, outExtension: { '.js': '.mjs' } });
  const files = Object.values(FORMATS).map(([path, write]) => [path, write([{ name: 'left', version: '1.0.0' }])]);

  const output = execFileSync(process.execPath, [join(outdir, 'stdin.mjs'), JSON.stringify(files)], {
    encoding: 'utf8',
  });

  expect(output.trim().split('\n')).toEqual(files.map(([path]) => `${path} true`));
});
