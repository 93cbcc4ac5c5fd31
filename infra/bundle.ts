import { join } from 'node:path';
import { build } from 'esbuild';
import { buildWeb } from '../scripts/build-web.mjs';
import { bundleOptions } from '../scripts/bundle-options.mjs';
import { writeGrammars } from '../scripts/write-grammars.mjs';

/** A file of functions/entries/. */
export type Entry = 'api' | 'workflow';

/** The folder that holds each entry's code. */
export type Bundles = Record<Entry, string>;

export async function bundleFunctions(folder: string): Promise<Bundles> {
  const [api, workflow] = await Promise.all([bundle('api', folder), bundle('workflow', folder)]);
  return { api, workflow };
}

async function bundle(entry: Entry, folder: string): Promise<string> {
  const outdir = join(folder, entry);
  // Not minified, so that a stack trace in the logs can be read.
  await build({
    ...bundleOptions,
    entryPoints: [`functions/entries/${entry}.ts`],
    outdir,
    // A function loads only the chunks that it needs.
    splitting: true,
    // Lambda takes .js for CommonJS.
    outExtension: { '.js': '.mjs' },
  });
  await writeGrammars(outdir);
  if (entry === 'api') await buildWeb(join(outdir, 'web'));
  return outdir;
}
