// A real `winnow serve` on loopback, with a clean environment. The benchmarks use it too.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { WinnowClient } from '../../../shared/edges/client/client.ts';

export const KEY = 'load-key-that-guards-nothing-0123456789';

export async function startServer(command: string, home: string, env = {}) {
  const child = spawn(process.execPath, [command, 'serve', '--port', '0'], {
    cwd: home,
    env: {
      PATH: process.env.PATH,
      HOME: home,
      WINNOW_HOME: home,
      WINNOW_TOKEN: KEY,
      AWS_EC2_METADATA_DISABLED: 'true',
      ...env,
    },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let stderr = '';
  child.stderr.on('data', (text) => {
    stderr += text;
  });
  // The worker shares stderr, so this waits for its end too.
  const closed = once(child, 'close');
  const [url] = await Promise.race([once(createInterface(child.stdout), 'line'), closed.then(() => [])]);
  if (!url) throw new Error(`The server did not start: ${stderr}`);
  return {
    url,
    pid: child.pid,
    database: join(home, 'winnow.db'),
    // With no retries, a refused request is a failure.
    client: new WinnowClient({ baseUrl: url, token: KEY, retryDelaysMs: [], timeoutMs: 280_000 }),
    workerPid(): number | undefined {
      const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n');
      return rows.map((row) => row.trim().split(/\s+/).map(Number)).find(([, parent]) => parent === child.pid)?.[0];
    },
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      await closed;
    },
  };
}
