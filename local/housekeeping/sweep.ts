// What expires in a data folder, as a series of small steps. It is the local counterpart of the table's time to live
// and the bucket's lifecycle rules.
import { lstat, readdir, rm, rmdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as otherWork } from 'node:timers/promises';
import { EXPIRING_FOLDERS, SOURCE_RETENTION_DAYS } from '../../shared/contracts/ports/blob-keys.ts';
import type { DataFolder } from '../storage/data-folder.ts';
import { LOCK_SUFFIX, openExecutionLocks } from '../storage/execution-locks.ts';
import { DRAFT_PREFIX } from '../storage/file-blobs.ts';
import { emptyLog, removeExpiredRows } from '../storage/sqlite-upkeep.ts';
import { codeOf } from '../storage/storage-error.ts';

export const DAY_MS = 86_400_000;
const LOCK_RETENTION_DAYS = 7;
/** What `mkdtemp` makes for Winnow, and a killed process leaves behind. */
const TEMPORARY_FOLDER = /^winnow-(git|fetch|open)-[A-Za-z0-9]{6}$/;

/** A part of the sweep, and then a path within it. Places are reached in sorted order. */
export type Place = string[];
type Steps = AsyncGenerator<Place>;
type Part = (after: Place) => Steps;

/** Yields the place reached after each step. Given such a place, it goes on from there. */
export async function* sweep(folder: DataFolder, from: Place, onFault: (error: unknown) => void): Steps {
  const [firstPart = '', ...within] = from;
  for (const [name, part] of Object.entries(partsOf(folder)).sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (name < firstPart) continue;
    try {
      for await (const place of part(name === firstPart ? within : [])) yield [name, ...place];
    } catch (error) {
      // A table that cannot be written must not keep files from going, which is what makes room.
      onFault(error);
    }
  }
}

function partsOf({ blobs, locks, database }: DataFolder): Record<string, Part> {
  const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true });
  const { forget } = openExecutionLocks(locks);
  return {
    ...Object.fromEntries(
      EXPIRING_FOLDERS.map((name): [string, Part] => [`blobs-${name}`, (after) => oldBlobs(join(blobs, name), after)]),
    ),
    drafts: (after) => oldEntries(blobs, after, 1, (name) => name.startsWith(DRAFT_PREFIX), remove),
    locks: (after) => oldEntries(locks, after, LOCK_RETENTION_DAYS, (name) => name.endsWith(LOCK_SUFFIX), forget),
    rows: () => expiredRows(database),
    temporary: (after) => oldEntries(tmpdir(), after, 1, (name) => TEMPORARY_FOLDER.test(name), remove),
  };
}

async function* oldBlobs(dir: string, [first = '', ...within]: Place): Steps {
  for (const name of await namesIn(dir)) {
    if (name < first || (name === first && within.length === 0)) continue;
    const path = join(dir, name);
    const stats = await lstat(path).catch(unlessGone);
    if (stats?.isDirectory()) {
      for await (const place of oldBlobs(path, name === first ? within : [])) yield [name, ...place];
      // It fails unless the folder is empty, and a writer that loses its folder makes it again.
      await rmdir(path).catch(() => undefined);
    } else if (stats && Date.now() - stats.mtimeMs > SOURCE_RETENTION_DAYS * DAY_MS) await rm(path, { force: true });
    yield [name];
  }
}

async function* oldEntries(
  dir: string,
  [last = '']: Place,
  days: number,
  isOurs: (name: string) => boolean,
  remove: (path: string) => unknown,
): Steps {
  for (const name of (await namesIn(dir)).filter((entry) => entry > last && isOurs(entry))) {
    const stats = await lstat(join(dir, name)).catch(unlessGone);
    const isOwned = stats && stats.uid === (process.getuid?.() ?? stats.uid);
    if (isOwned && Date.now() - stats.mtimeMs > days * DAY_MS) await remove(join(dir, name));
    yield [name];
  }
}

async function* expiredRows(database: string): Steps {
  for (const _ of removeExpiredRows(database)) {
    await otherWork();
    yield [];
  }
  emptyLog(database);
}

async function namesIn(dir: string): Promise<string[]> {
  return ((await readdir(dir).catch(unlessGone)) ?? []).sort();
}

function unlessGone(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error;
}
