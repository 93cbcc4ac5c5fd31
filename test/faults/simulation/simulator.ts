// Bundles the product with the simulation, and runs it in a process of its own, whose clocks it can take over.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { build, type Plugin } from 'esbuild';
import { bundleOptions } from '../../../scripts/bundle-options.mjs';
import type { PlantedBug } from './planted-bugs.ts';
import type { Check, Violation } from './world.ts';

export interface Job {
  from: number;
  schedules: number;
  /** Prints every call, fault and state to standard error. */
  trace?: boolean;
  /** Stops at the first schedule that fails this check. */
  until?: Check;
}

export interface Report {
  schedules: number;
  events: number;
  cpuMs: number;
  tally: Record<string, number>;
  failures: { seed: number; violations: Violation[] }[];
  /** A checksum of each schedule's trace. */
  histories: number[];
}

const simulatedRemote: Plugin = {
  name: 'simulated-remote',
  setup(bundler) {
    bundler.onResolve({ filter: /git-remote\/fetch-change\.ts$/ }, () => ({
      path: resolve('test/faults/simulation/git-remote.ts'),
    }));
  },
};

function planting({ file, sound, broken }: PlantedBug): Plugin {
  return {
    name: 'planted-bug',
    setup(bundler) {
      let isPlanted = false;
      bundler.onLoad({ filter: new RegExp(`/${file}$`) }, async ({ path }) => {
        const parts = (await readFile(path, 'utf8')).split(sound);
        isPlanted = parts.length === 2;
        return { contents: parts.join(broken), loader: 'ts' };
      });
      bundler.onEnd(() => (isPlanted ? null : { errors: [{ text: `${file} must hold this exactly once: ${sound}` }] }));
    },
  };
}

/** @param folder Holds the bundle, and is the home of the process that runs it. */
export async function buildSimulator(folder: string, bug?: PlantedBug): Promise<(job: Job) => Promise<Report>> {
  const outfile = join(folder, 'simulation.mjs');
  const plugins = [simulatedRemote, ...(bug ? [planting(bug)] : [])];
  await build({
    ...bundleOptions,
    entryPoints: ['test/faults/simulation/worker.ts'],
    outfile,
    plugins,
    logLevel: 'silent',
  });
  return async (job) => {
    const worker = spawn(process.execPath, ['--max-semi-space-size=64', outfile, JSON.stringify(job)], {
      env: { HOME: folder, WINNOW_HOME: folder, AWS_EC2_METADATA_DISABLED: 'true' },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const [output, [status]] = await Promise.all([text(worker.stdout), once(worker, 'exit')]);
    if (status !== 0) throw new Error(`The simulation of ${JSON.stringify(job)} ended with status ${status}.`);
    return JSON.parse(output);
  };
}
