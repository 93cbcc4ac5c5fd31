import { asBuffer } from '../../core/diff/decode.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';

const BATCH_FILES = 1500;
const MAX_REMEMBERED_BYTES = 8_000_000;

/** Reads in batches, so that a large tree is never held whole. */
export async function* headTexts(snapshot: Snapshot | undefined, paths: string[]): AsyncGenerator<[string, string]> {
  for (let from = 0; snapshot && from < paths.length; from += BATCH_FILES) {
    for (const [path, bytes] of await snapshot.read('head', paths.slice(from, from + BATCH_FILES))) {
      yield [path, asBuffer(bytes).toString()];
    }
  }
}

/** The census, the lookalikes and the leftovers all read the changed files, and each reading may cost a process. */
export function rememberingHeads(snapshot: Snapshot, changed: ReadonlySet<string>): Snapshot {
  const known = new Map<string, Uint8Array>();
  let room = MAX_REMEMBERED_BYTES;
  return {
    list: () => snapshot.list(),
    log: () => snapshot.log(),
    async read(side, paths) {
      if (side !== 'head') return snapshot.read(side, paths);
      const fresh = await snapshot.read(
        side,
        paths.filter((path) => !known.has(path)),
      );
      const found = new Map<string, Uint8Array>();
      for (const path of paths) {
        const bytes = known.get(path) ?? fresh.get(path);
        if (!bytes) continue;
        found.set(path, bytes);
        if (known.has(path) || !changed.has(path) || bytes.length > room) continue;
        // A copy, since the bytes may be a view of their whole batch.
        known.set(path, new Uint8Array(bytes));
        room -= bytes.length;
      }
      return found;
    },
  };
}
