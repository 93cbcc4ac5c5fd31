import { asBuffer } from '../../core/diff/decode.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';

const BATCH_FILES = 1500;

/** Reads in batches, so that a large tree is never held whole. */
export async function* headTexts(snapshot: Snapshot | undefined, paths: string[]): AsyncGenerator<[string, string]> {
  for (let from = 0; snapshot && from < paths.length; from += BATCH_FILES) {
    for (const [path, bytes] of await snapshot.read('head', paths.slice(from, from + BATCH_FILES))) {
      yield [path, asBuffer(bytes).toString()];
    }
  }
}
