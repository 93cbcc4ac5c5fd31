import { chmodSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { buildWeb } from './build-web.mjs';
import { bundleOptions } from './bundle-options.mjs';
import { writeGrammars } from './write-grammars.mjs';
import { inputsOf, writeNotices } from './write-notices.mjs';

const outdir = process.argv[2] ?? 'dist';

rmSync(outdir, { recursive: true, force: true });
const [{ metafile }, grammarFiles, webFiles] = await Promise.all([
  build({
    ...bundleOptions,
    entryPoints: { winnow: 'clients/cli/main.ts', worker: 'local/worker.ts' },
    outdir,
    splitting: true,
    minify: true,
    metafile: true,
  }),
  writeGrammars(outdir),
  buildWeb(`${outdir}/web`),
]);
writeNotices(outdir, [...inputsOf(metafile), ...grammarFiles, ...webFiles]);
chmodSync(`${outdir}/winnow.js`, 0o755);
