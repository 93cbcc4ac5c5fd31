import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Measured {
  status: number;
  stdout: string;
  stderr: string;
  seconds: number;
  megabytes: number;
}

/** Runs a command with a scratch HOME and no other environment. GNU time gives its largest process's peak memory. */
export async function measure(command: string[], env: NodeJS.ProcessEnv, cwd?: string): Promise<Measured> {
  const home = mkdtempSync(join(tmpdir(), 'winnow-bench-'));
  const peakFile = join(home, 'peak');
  const started = performance.now();
  const child = spawn('time', ['--quiet', '-f', '%M', '-o', peakFile, ...command], {
    cwd,
    env: {
      PATH: process.env.PATH,
      HOME: home,
      WINNOW_HOME: join(home, 'winnow'),
      AWS_EC2_METADATA_DISABLED: 'true',
      ...env,
    },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const read = async (stream) => Buffer.concat(await stream.toArray()).toString();
  try {
    const [stdout, stderr, [status]] = await Promise.all([
      read(child.stdout),
      read(child.stderr),
      once(child, 'close'),
    ]);
    const seconds = (performance.now() - started) / 1000;
    return { status, stdout, stderr, seconds, megabytes: Number(readFileSync(peakFile, 'utf8')) / 1024 };
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
