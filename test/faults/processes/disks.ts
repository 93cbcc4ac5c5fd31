// Two ways to run out of room. `through` is the command that puts a process under the limit.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '../../support/scratch.ts';

const UNSHARE = ['--map-root-user', '--mount', 'sh', '-c'];
const MOUNT = 'mount -t tmpfs -o size=12m tmpfs "$0"';

export const canMount = () =>
  spawnSync('unshare', [...UNSHARE, MOUNT, scratchDir()]).status === 0 && spawnSync('nsenter', ['-V']).status === 0;

/** A tmpfs in a mount namespace of its own, which goes when this process does. */
export async function smallDisk() {
  const dir = scratchDir();
  const keeper = spawn('unshare', [...UNSHARE, `${MOUNT} && echo && exec cat`, dir]);
  await once(keeper.stdout, 'data');
  const fromOutside = (path) => `/proc/${keeper.pid}/root${path}`;
  const filler = fromOutside(join(dir, 'filler'));
  const room = () => {
    const { bavail, bsize } = statfsSync(fromOutside(dir));
    return bavail * bsize;
  };
  return {
    dir,
    fromOutside,
    through: (cwd) => [
      'nsenter',
      `--target=${keeper.pid}`,
      '--user',
      '--mount',
      '--preserve-credentials',
      'env',
      '-C',
      cwd,
    ],
    leave(kilobytes) {
      try {
        appendFileSync(filler, Buffer.alloc(Math.max(0, room() - kilobytes * 1024)));
      } catch (error) {
        // The review under way took some of it first.
        if (error.code !== 'ENOSPC') throw error;
      }
    },
    clear: () => rmSync(filler, { force: true }),
    close: () => keeper.stdin.end(),
  };
}

/** No file may grow past the limit. It needs no privilege. */
export function sizeLimit() {
  let blocks = 'unlimited';
  return {
    dir: scratchDir(),
    fromOutside: (path) => path,
    through: () => ['sh', '-c', `ulimit -f ${blocks} && exec "$@"`, 'sh'],
    leave(kilobytes) {
      blocks = `${kilobytes * 2}`;
    },
    clear() {
      blocks = 'unlimited';
    },
    close() {},
  };
}
