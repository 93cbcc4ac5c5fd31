import { asBuffer, decodeUtf8 } from '../../../core/diff/decode.ts';
import type { FileDiff, Hunk } from '../../../core/diff/file-diff.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import { editsOf, withoutEdits } from './edits.ts';

/** A changed file's whole texts. */
export interface Sides {
  base: string;
  head: string;
}

/**
 * The sides of those files whose hunks lead exactly from the one to the other. A snapshot is uploaded apart from its
 * patch, and a proof about other texts would let the patch pass unread. Only UTF-8 is read: other encodings are guesses.
 * @param wanted Where nothing is to be proved, the base is worked out from the head rather than read.
 */
export async function readSides(
  snapshot: Snapshot,
  wanted: Array<{ file: FileDiff; isForProof: boolean }>,
): Promise<Map<FileDiff, Sides>> {
  const basePaths = wanted.filter(({ isForProof }) => isForProof).map(({ file }) => file.oldPath ?? file.path);
  const headPaths = wanted.map(({ file }) => file.path);
  const [bases, heads] = await Promise.all([snapshot.read('base', basePaths), snapshot.read('head', headPaths)]);
  const found = new Map<FileDiff, Sides>();
  const decode = (bytes: Uint8Array | undefined): string | undefined => bytes && decodeUtf8(asBuffer(bytes));
  for (const { file, isForProof } of wanted) {
    const head = decode(heads.get(file.path));
    if (head === undefined) continue;
    const base = isForProof
      ? decode(bases.get(file.oldPath ?? file.path))
      : withoutEdits(head, file.hunks.flatMap(editsOf));
    if (base !== undefined && leadsTo(base, file.hunks, head)) found.set(file, { base, head });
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
