// Runs a TypeScript file of this project on any supported Node: node scripts/run.mjs FILE [ARGUMENT...]
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { bundleOptions } from './bundle-options.mjs';

const [entry] = process.argv.splice(2, 1);
const outfile = resolve('.cache', `${entry.replace(/\W+/g, '-')}.mjs`);
// Packages are left to Node, which cannot load the builds that the aliases choose for bundling.
await build({ ...bundleOptions, alias: {}, entryPoints: [entry], outfile, packages: 'external' });
await import(pathToFileURL(outfile).href);
