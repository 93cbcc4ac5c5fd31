import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { bundleOptions } from '../../scripts/bundle-options.mjs';
import { scratchDir } from '../support/scratch.ts';

const near = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Makes a script of `children/` runnable by Node, and gives its path. */
export async function bundleChild(name) {
  const dir = scratchDir();
  symlinkSync(near('../../node_modules'), join(dir, 'node_modules'), 'junction');
  const outfile = join(dir, `${name}.mjs`);
  await build({ ...bundleOptions, entryPoints: [near(`children/${name}.ts`)], outfile, external: ['libsql'] });
  return outfile;
}

export function startChild(script, args, env = {}) {
  const child = spawn(process.execPath, [script, ...args], {
    env: { ...process.env, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    process: child,
    exited: once(child, 'exit').then(([status]) => status),
    nextLine: async () => (await lines.next()).value,
  };
}

/** Children print a line once loaded and then wait for their input to close, so that their work truly overlaps. */
export async function releaseTogether(children) {
  await Promise.all(children.map((child) => child.nextLine()));
  for (const child of children) child.process.stdin.end();
}
