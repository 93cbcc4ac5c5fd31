import { asBuffer, decodeUtf8 } from '../../../core/diff/decode.ts';
import type { FileDiff, Hunk } from '../../../core/diff/file-diff.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';

/** A changed file's whole texts. */
export interface Sides {
  base: string;
  head: string;
}

/**
 * Reads both sides of each file, and keeps those for which the hunks turn the base into exactly the head. A snapshot is
 * uploaded apart from its patch, so without this check a proof about other texts could let the patch pass unread.
 * Files that are not UTF-8 are left out, because their encoding would be a guess.
 */
export async function readSides(snapshot: Snapshot, files: FileDiff[]): Promise<Map<FileDiff, Sides>> {
  const basePaths = files.map(({ oldPath, path }) => oldPath ?? path);
  const headPaths = files.map(({ path }) => path);
  const [bases, heads] = await Promise.all([snapshot.read('base', basePaths), snapshot.read('head', headPaths)]);
  const found = new Map<FileDiff, Sides>();
  const decode = (bytes: Uint8Array | undefined): string | undefined => bytes && decodeUtf8(asBuffer(bytes));
  for (const file of files) {
    const [base, head] = [decode(bases.get(file.oldPath ?? file.path)), decode(heads.get(file.path))];
    if (base !== undefined && head !== undefined && leadsTo(base, file.hunks, head)) found.set(file, { base, head });
  }
  return found;
}

function leadsTo(base: string, hunks: Hunk[], head: string): boolean {
  const [before, after] = [linesOf(base), linesOf(head)];
  let [oldAt, newAt] = [0, 0];
  const isUnchangedUpTo = (oldEnd: number, newEnd: number): boolean => {
    if (oldEnd < oldAt || oldEnd > before.length || oldEnd - oldAt !== newEnd - newAt) return false;
    while (oldAt < oldEnd) if (before[oldAt++] !== after[newAt++]) return false;
    return true;
  };
  for (const { oldStart, newStart, lines } of hunks) {
    if (!isUnchangedUpTo(oldStart - 1, newStart - 1)) return false;
    for (const line of lines) {
      if (line[0] !== '+' && before[oldAt++] !== line.slice(1)) return false;
      if (line[0] !== '-' && after[newAt++] !== line.slice(1)) return false;
    }
  }
  return isUnchangedUpTo(before.length, after.length);
}

function linesOf(text: string): string[] {
  const lines = text.split('\n');
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}
