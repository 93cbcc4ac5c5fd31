import { WinnowError } from '../../../core/base/errors.ts';
import { MAX_FILES } from '../../../core/base/limits.ts';
import { tooManyFiles } from '../../../core/diff/too-large.ts';
import { damagedObjects, type ObjectStore } from './object-store.ts';

export const MODE = { tree: '040000', file: '100644', executable: '100755', symlink: '120000', submodule: '160000' };
const MAX_PATH_BYTES = 4096;
const ID_BYTES = 20;

export interface Entry {
  /** One character for each byte. */
  path: string;
  mode: string;
  id: string;
}

/** At least one side is set. */
export interface Change {
  before?: Entry;
  after?: Entry;
  /** For a rename, in percent. */
  similarity?: number;
}

export function isRegular({ mode }: Entry): boolean {
  return mode === MODE.file || mode === MODE.executable;
}

export function isSameType(a: Entry, b: Entry): boolean {
  return a.mode === b.mode || (isRegular(a) && isRegular(b));
}

/** Every entry but folders, at any depth. */
export async function* walkTree(store: ObjectStore, id: string, folder = ''): AsyncGenerator<Entry> {
  for (const entry of (await readTree(store, id, folder)).values()) {
    if (entry.mode === MODE.tree) yield* walkTree(store, entry.id, entry.path);
    else yield entry;
  }
}

/** Reads no subtree that is the same on both sides. */
export async function compareTrees(store: ObjectStore, before: string | undefined, after: string): Promise<Change[]> {
  const changes: Change[] = [];
  const count = { before: 0, after: 0 };
  const compare = async (folder: string, oldId: string | undefined, newId: string | undefined): Promise<void> => {
    const olds = await readTree(store, oldId, folder);
    const news = await readTree(store, newId, folder);
    for (const path of new Set([...olds.keys(), ...news.keys()])) {
      const change = { before: olds.get(path), after: news.get(path) };
      if (change.before?.id === change.after?.id && change.before?.mode === change.after?.mode) continue;
      if (path.endsWith('/')) {
        await compare(path, change.before?.id, change.after?.id);
        continue;
      }
      changes.push(change);
      if (change.before) count.before++;
      if (change.after) count.after++;
      // However renames pair up, there are at least this many files.
      if (Math.max(count.before, count.after) > MAX_FILES) throw tooManyFiles();
    }
  };
  await compare('', before, after);
  return changes;
}

/**
 * Entries by path, where a folder's ends with a slash. isomorphic-git's reader is not used, because it garbles names
 * that are not UTF-8.
 */
export async function readTree(
  store: ObjectStore,
  id: string | undefined,
  folder: string,
): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  const bytes = id === undefined ? Buffer.alloc(0) : await store.read(id);
  for (let at = 0; at < bytes.length; ) {
    const end = bytes.indexOf(0, at);
    const [, octal, name] = /^([0-7]{5,7}) ([^/]+)$/.exec(bytes.toString('latin1', at, end)) ?? [];
    at = end + 1 + ID_BYTES;
    if (!octal || !name || name === '.' || name === '..' || at > bytes.length) throw damagedObjects();
    const mode = canonicalMode(Number.parseInt(octal, 8));
    const path = folder + name + (mode === MODE.tree ? '/' : '');
    // A second entry of one name could hide the first from review.
    if (entries.has(path)) throw damagedObjects();
    if (path.length > MAX_PATH_BYTES) {
      throw new WinnowError('too_large', `The repository has a path of over ${MAX_PATH_BYTES} bytes. Shorten it.`);
    }
    entries.set(path, { path, mode, id: bytes.toString('hex', end + 1, at) });
  }
  return entries;
}

/** Old repositories hold modes such as 100664. */
function canonicalMode(mode: number): string {
  const type = mode & 0o170000;
  if (type === 0o100000) return mode & 0o100 ? MODE.executable : MODE.file;
  if (type === 0o040000) return MODE.tree;
  return type === 0o120000 ? MODE.symlink : MODE.submodule;
}
