import { chmodSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { bundleOptions } from './bundle-options.mjs';

const outdir = process.argv[2] ?? 'dist';
rmSync(outdir, { recursive: true, force: true });
await build({
  ...bundleOptions,
  entryPoints: { winnow: 'clients/cli/main.ts', worker: 'local/worker.ts' },
  outdir,
  // Each command loads only the chunks that it needs.
  splitting: true,
  minify: true,
  external: ['libsql'],
});
chmodSync(`${outdir}/winnow.js`, 0o755);
