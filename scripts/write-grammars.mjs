import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { GRAMMARS } from './carried-works.mjs';

const MODULES = [
  'web-tree-sitter/web-tree-sitter.wasm',
  ...Object.keys(GRAMMARS).map((name) => `@repomix/tree-sitter-wasms/out/tree-sitter-${name}.wasm`),
];

/**
 * Puts the parsers where shared/core/syntax/tree-sitter/wasm-files.ts looks. Compressed, they are a tenth of the size.
 * Returns the files that they came from.
 */
export async function writeGrammars(outdir) {
  const folder = join(outdir, 'grammars');
  await mkdir(folder, { recursive: true });
  const { resolve } = createRequire(import.meta.url);
  await Promise.all(
    MODULES.map(async (module) => {
      const compressed = await promisify(gzip)(await readFile(resolve(module)));
      await writeFile(join(folder, `${basename(module)}.gz`), compressed);
    }),
  );
  return MODULES.map((module) => resolve(module));
}
