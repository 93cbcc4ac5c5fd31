import { once } from 'node:events';
import { createServer } from 'node:http';
import { spawnCli } from './cli.ts';
import { scratchDir } from './scratch.ts';
import { until } from './until.ts';

/** A real `winnow serve` on a free port. `env` is what a client needs to use it as its admin. */
export async function startServe(env = {}) {
  const serving = spawnCli(['serve', '--port', '0'], { env: { WINNOW_HOME: scratchDir(), ...env } });
  await until(() => serving.output.stderr.includes('Serving') || serving.child.exitCode !== null);
  if (serving.child.exitCode !== null) throw new Error((await serving.done).stderr);
  await until(() => serving.output.stdout.endsWith('\n'));
  const [url, madeKey] = serving.output.stdout.split('\n');
  const stop = (signal = 'SIGTERM') => {
    serving.child.kill(signal);
    return serving.done;
  };
  return { url, stop, env: { WINNOW_URL: url, WINNOW_TOKEN: env.WINNOW_TOKEN ?? madeKey } };
}

/** A server on loopback that records its requests. `answer` is also given the request's number, from 1. */
export async function startScriptedServer(answer) {
  const requests = [];
  const server = createServer((request, response) => answer(request, response, requests.push(request)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}
