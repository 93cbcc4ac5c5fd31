import { MAX_SNAPSHOT_FILE_BYTES } from '../../core/snapshot/snapshot.ts';
import { type GitContext, git } from './git.ts';

/** The blobs' bytes by id. Left out are missing ones, ones too large for a snapshot, and the largest past `maxBytes`. */
export async function readBlobs(
  context: GitContext,
  ids: Iterable<string>,
  maxBytes = Number.POSITIVE_INFINITY,
): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  const wanted = [...new Set(ids)];
  if (wanted.length === 0) return blobs;
  const listing = await git(context, ['cat-file', '--batch-check', '--buffer'], { input: `${wanted.join('\n')}\n` });
  const present = [...listing.toString().matchAll(/^(\w+) blob (\d+)$/gm)]
    .map(([, id = '', size]) => ({ id, size: Number(size) }))
    .sort((a, b) => a.size - b.size);
  let total = 0;
  const chosen = present.filter(({ size }) => {
    total += size;
    return size <= MAX_SNAPSHOT_FILE_BYTES && total <= maxBytes;
  });
  if (chosen.length === 0) return blobs;

  const input = chosen.map(({ id }) => `${id}\n`).join('');
  const output = await git(context, ['cat-file', '--batch', '--buffer'], { input });
  let at = 0;
  for (const { id, size } of chosen) {
    const start = output.indexOf('\n', at) + 1;
    const found = output.toString('latin1', at, start) === `${id} blob ${size}\n`;
    if (found) blobs.set(id, output.subarray(start, start + size));
    at = found ? start + size + 1 : start;
  }
  return blobs;
}
