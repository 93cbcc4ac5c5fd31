import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import open from 'open';
import { randomId } from '../../../shared/core/base/hash.ts';

/** An opener that has not failed by now has become the browser. */
const OPENER_MS = 2000;
const BROWSER_START_MS = 20_000;

/** False if no browser could be opened. Other users can read `target` in the process list. */
export async function launch(target: string): Promise<boolean> {
  try {
    const exited = once(await open(target), 'exit').then(([status]) => status === 0);
    return await Promise.race([exited, sleep(OPENER_MS, true)]);
  } catch {
    return false;
  }
}

/**
 * As `launch`, for a link that must stay off command lines and off the disk. The browser is given a file that only
 * this user can read. That leads to a secret address on loopback, which redirects to the link once.
 */
export async function launchPrivately(link: string, signal: AbortSignal): Promise<boolean> {
  const secret = `/${randomId(32)}`;
  const server = createServer((request, response) => {
    if (request.url !== secret || !server.listening) return void response.writeHead(404).end();
    response.writeHead(302, { location: link, 'cache-control': 'no-store', connection: 'close' });
    response.end(() => server.emit('followed'));
    server.close();
  });
  const folder = await mkdtemp(join(tmpdir(), 'winnow-open-'));
  try {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const next = `http://127.0.0.1:${(server.address() as AddressInfo).port}${secret}`;
    const page = join(folder, 'winnow.html');
    await writeFile(page, `<!doctype html><title>Winnow</title><meta http-equiv="refresh" content="0;url=${next}">`);
    const followed = once(server, 'followed').then(() => true);
    if (!(await launch(pathToFileURL(page).href))) return false;
    return await Promise.race([followed, sleep(BROWSER_START_MS, false, { signal }).catch(() => false)]);
  } finally {
    server.close();
    await rm(folder, { recursive: true, force: true });
  }
}
