import type { Snapshot, SnapshotSide } from '../../core/snapshot/snapshot.ts';

const BATCH_FILES = 1000;
const START_BYTES = 2048;

/** The first bytes of each file, as Latin-1. Files are read in batches so that their whole contents are never held. */
export async function readStarts(
  snapshot: Snapshot | undefined,
  side: SnapshotSide,
  paths: string[],
): Promise<Map<string, string>> {
  const starts = new Map<string, string>();
  for (let from = 0; snapshot && from < paths.length; from += BATCH_FILES) {
    for (const [path, bytes] of await snapshot.read(side, paths.slice(from, from + BATCH_FILES))) {
      starts.set(path, Buffer.from(bytes.subarray(0, START_BYTES)).toString('latin1'));
    }
  }
  return starts;
}
