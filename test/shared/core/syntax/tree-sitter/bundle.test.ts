import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { build } from 'esbuild';
import { bundleOptions } from '../../../../../scripts/bundle-options.mjs';
import { writeGrammars } from '../../../../../scripts/write-grammars.mjs';
import { scratchDir } from '../../../../support/scratch.ts';

const EXTENSIONS = ['c', 'cpp', 'cs', 'css', 'go', 'java', 'php', 'py', 'rb', 'rs'];
const PROGRAM = `
  import { treeSitterLanguageFor } from './shared/core/syntax/tree-sitter/languages.ts';
  const parsed = await Promise.all(process.argv.slice(2).map((path) => treeSitterLanguageFor(path).parse('', path)));
  console.log(parsed.filter(({ boundaries }) => boundaries).length);`;

test('a bundle outside the project loads every grammar from a folder of chunks', async () => {
  const outdir = scratchDir();
  await Promise.all([
    writeGrammars(outdir),
    build({
      ...bundleOptions,
      stdin: { contents: PROGRAM, resolveDir: process.cwd() },
      outdir,
      splitting: true,
      chunkNames: 'chunks/[hash]',
      outExtension: { '.js': '.mjs' },
    }),
  ]);

  const paths = EXTENSIONS.map((extension) => `a.${extension}`);
  const output = execFileSync(process.execPath, [join(outdir, 'stdin.mjs'), ...paths], { encoding: 'utf8' });

  expect(Number(output)).toBe(EXTENSIONS.length);
});
