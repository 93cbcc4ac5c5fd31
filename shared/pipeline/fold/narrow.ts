import { groupBy } from '../../core/base/group-by.ts';
import type { Hunk } from '../../core/diff/file-diff.ts';
import type { Piece } from '../triage/pieces/piece.ts';
import { isImport } from './imports.ts';
import type { Block } from './sites.ts';

const MAX_HEADING_CHARS = 80;

/** The pieces with no changed lines but those of `blocks`, and up to `context` unchanged lines around each. */
export function narrow(pieces: Piece[], blocks: Block[], context: number): Piece[] {
  const inOrder = blocks.toSorted((a, b) => a.from - b.from);
  const byHunk = groupBy(inOrder, ({ hunk }) => hunk);
  return pieces.flatMap((piece) => {
    const parts = piece.hunks.flatMap((hunk) => cut(hunk, rangesOf(byHunk.get(hunk) ?? [], context)));
    const hunks = parts.map((part, index) => {
      const saysNothing = part.heading === parts[index - 1]?.heading || isImport(piece.path, part.heading);
      return saysNothing ? { ...part, heading: '' } : part;
    });
    return hunks.length > 0 ? [{ ...piece, hunks }] : [];
  });
}

/** The ranges of a hunk to show. Context stops at a folded line, so that no range has a gap in it. */
function rangesOf(blocks: Block[], context: number): [number, number][] {
  const ranges: [number, number][] = [];
  for (const { hunk, from, to } of blocks) {
    let [start, end] = [from, to];
    while (from - start < context && hunk.lines[start - 1]?.[0] === ' ') start--;
    while (end - to < context && hunk.lines[end]?.[0] === ' ') end++;
    const last = ranges.at(-1);
    if (last && start <= last[1]) last[1] = end;
    else ranges.push([start, end]);
  }
  return ranges;
}

function cut(hunk: Hunk, ranges: [number, number][]): Hunk[] {
  let { oldStart, newStart, heading } = hunk;
  let at = 0;
  return ranges.map(([start, end]) => {
    for (const line of hunk.lines.slice(at, start)) {
      if (line[0] !== '+') oldStart++;
      if (line[0] !== '-') newStart++;
      if (/^[ +][A-Za-z_$]/.test(line)) heading = [...line.slice(1, 200)].slice(0, MAX_HEADING_CHARS).join('');
    }
    at = start;
    return { oldStart, newStart, heading, lines: hunk.lines.slice(start, end) };
  });
}
