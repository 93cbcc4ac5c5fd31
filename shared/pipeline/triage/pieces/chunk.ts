import {
  type DiffLine,
  existsOn,
  type FileDiff,
  type Hunk,
  lineNumberOn,
  numberLines,
  type Side,
} from '../../../core/diff/file-diff.ts';
import type { Syntax } from '../../../core/syntax/common/language.ts';
import { partition } from './partition.ts';
import { MAX_PIECE_CHARS, pieceSize } from './piece.ts';

export const MAX_CHUNK_LINES = 500;
const OVERLAP_LINES = 4;
/** Room left in each chunk for its overlap and headings. */
const RESERVED_CHARS = 1000;

const EMPTY_SIZE = pieceSize({ path: '', hunks: [] });
const sizeOf = (hunk: Hunk): number => pieceSize({ path: '', hunks: [hunk] }) - EMPTY_SIZE;
export const countChanged = ({ lines }: Hunk): number => lines.filter((line) => line[0] !== ' ').length;
/** Git's own default guess at the line that opens a function or class. */
const isHeading = (text: string): boolean => /^[A-Za-z_$]/.test(text);

/** Above any guess. A shallower boundary is better. */
const scoreBoundary = (depth: number): number => 1000 - depth;

export function needsChunks(file: Pick<FileDiff, 'path' | 'hunks'>): boolean {
  const changed = file.hunks.reduce((sum, hunk) => sum + countChanged(hunk), 0);
  return changed > MAX_CHUNK_LINES || pieceSize(file) > MAX_PIECE_CHARS;
}

/**
 * Splits a file's hunks into chunks that each fit a piece. The cuts depend on nothing but this file, because results are
 * cached for each chunk.
 * @param boundaries Those of the head, or of the base for a deleted file. Where none is near, a cut is guessed.
 */
export function chunkHunks(
  file: Pick<FileDiff, 'path' | 'status' | 'hunks'>,
  boundaries: Syntax['boundaries'] = [],
): Hunk[][] {
  const { path, hunks } = file;
  if (!needsChunks(file)) return [hunks];

  const side = file.status === 'deleted' ? 'old' : 'new';
  const depths = new Map(boundaries.toReversed().map(({ line, depth }) => [line, depth]));
  const scoreLines = (line: DiffLine, previous: DiffLine): number => {
    // Removed lines stay with the added ones that replace them.
    const depth = existsOn(side, previous) ? depths.get(lineNumberOn(side, line)) : undefined;
    return depth === undefined ? guessLineCut(line, previous) : scoreBoundary(depth);
  };
  const scoreHunks = (hunk: Hunk, previous: Hunk): number => {
    const [from, to] = [changedRange(previous, side).last, changedRange(hunk, side).first];
    let best = hunk.heading === previous.heading ? 0 : 1;
    for (let line = from + 1; depths.size > 0 && line <= to; line++) {
      const depth = depths.get(line);
      if (depth !== undefined) best = Math.max(best, scoreBoundary(depth));
    }
    return best;
  };

  const room = MAX_PIECE_CHARS - RESERVED_CHARS - pieceSize({ path, hunks: [] });
  const fitting = hunks.flatMap((hunk) =>
    pieceSize({ path, hunks: [hunk] }) > MAX_PIECE_CHARS ? splitHunk(hunk, room, scoreLines) : [hunk],
  );
  const chunks = partition(fitting, {
    limits: [
      { measure: sizeOf, max: room },
      { measure: countChanged, max: MAX_CHUNK_LINES },
    ],
    scoreCut: scoreHunks,
  });
  return chunks.map((chunk, index) => {
    const before = chunks[index - 1]?.at(-1);
    const overlap = before && overlapFrom(before, file.status, MAX_PIECE_CHARS - pieceSize({ path, hunks: chunk }));
    return overlap ? [overlap, ...chunk] : chunk;
  });
}

function changedRange(hunk: Hunk, side: Side): { first: number; last: number } {
  const changed = numberLines(hunk).filter(({ kind }) => kind !== 'context');
  const [first, last] = [changed[0], changed.at(-1)];
  if (!first || !last) return { first: 0, last: 0 };
  return { first: lineNumberOn(side, first), last: lineNumberOn(side, last) - (existsOn(side, last) ? 0 : 1) };
}

function splitHunk(hunk: Hunk, room: number, scoreCut: (line: DiffLine, previous: DiffLine) => number): Hunk[] {
  const rows = numberLines(hunk).map((line, index) => ({ ...line, raw: hunk.lines[index] ?? '' }));
  const lineOverhead = sizeOf({ ...hunk, lines: [''] }) - sizeOf({ ...hunk, lines: [] });
  const groups = partition(rows, {
    limits: [
      { measure: ({ raw }) => raw.length + lineOverhead, max: room },
      { measure: ({ kind }) => (kind === 'context' ? 0 : 1), max: MAX_CHUNK_LINES },
    ],
    scoreCut,
  });
  let { heading } = hunk;
  return groups
    .map((group) => {
      const [{ oldLine, newLine }] = group as [(typeof rows)[number]];
      const part = { oldStart: oldLine, newStart: newLine, heading, lines: group.map(({ raw }) => raw) };
      heading = group.findLast(({ text }) => isHeading(text))?.text.slice(0, 80) ?? heading;
      return part;
    })
    .filter((part) => countChanged(part) > 0);
}

/** Best is the least indented line after a blank or a closing one: there a function or class begins. */
function guessLineCut(line: DiffLine, previous: DiffLine): number {
  const indent = line.text.search(/\S/);
  if (indent < 0 || /^(?:[})\]]|end\b)/.test(line.text.trimStart())) return -1000;
  const followsEnd = /^(?:[})\];,]*|end)$/.test(previous.text.trim());
  const splitsReplacement = previous.kind === 'removed' && line.kind === 'added';
  return -indent - (followsEnd ? 0 : 10) - (splitsReplacement ? 20 : 0);
}

/** The last lines before a cut, as context. They form a hunk of their own, so they shift no changed line's number. */
function overlapFrom(before: Hunk, status: FileDiff['status'], room: number): Hunk | undefined {
  const isDeleted = status === 'deleted';
  const tail = numberLines(before)
    .filter(({ kind }) => isDeleted || kind !== 'removed')
    .slice(-OVERLAP_LINES);
  for (const [index, { oldLine, newLine }] of tail.entries()) {
    const lines = tail.slice(index).map(({ text }) => ` ${text}`);
    const overlap = { oldStart: oldLine, newStart: isDeleted ? oldLine : newLine, heading: '', lines };
    if (sizeOf(overlap) <= room) return overlap;
  }
  return undefined;
}
