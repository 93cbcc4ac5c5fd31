import { type DiffLine, type Hunk, numberLines } from '../../../shared/core/diff/file-diff.ts';

/** Lines that are highlighted together. */
export interface Block {
  path: string;
  lines: Line[];
}

export interface Line extends DiffLine {
  /** Its position in the file's diff, the same in both views. */
  at: number;
  block: Block;
  /** The text of the line that this one replaces or is replaced by. */
  counterpart?: string;
}

export interface Pair {
  left?: Line;
  right?: Line;
}

const SHORTEST_BLOCK = 60;
const LONGEST_BLOCK = 240;

/** A block starts without the grammar's state, so it had better not start inside a comment or a string. */
function startsBlock(length: number, previous: string | undefined, text: string): boolean {
  if (length >= LONGEST_BLOCK) return true;
  if (length < SHORTEST_BLOCK) return false;
  return /^\s*[})\]][;,]?$/.test(previous ?? '') || (/^\w/.test(text) && /^$|;$/.test(previous ?? ''));
}

/** Sets each run of removed lines beside the added lines that follow it. */
export function pairUp(lines: Line[]): Pair[] {
  const pairs: Pair[] = [];
  let unmatched = 0;
  for (const line of lines) {
    const partner = pairs[unmatched];
    if (line.kind === 'removed') pairs.push({ left: line });
    else if (line.kind === 'context') unmatched = pairs.push({ left: line, right: line });
    else if (!partner) unmatched = pairs.push({ right: line });
    else {
      partner.right = line;
      unmatched++;
    }
  }
  return pairs;
}

export function linesOf(path: string, hunk: Hunk, firstAt: number): Line[] {
  let block: Block = { path, lines: [] };
  const lines = numberLines(hunk).map(({ kind, text, oldLine, newLine }, index) => {
    if (startsBlock(block.lines.length, block.lines.at(-1)?.text, text)) block = { path, lines: [] };
    const line: Line = { kind, text, oldLine, newLine, at: firstAt + index, block };
    block.lines.push(line);
    return line;
  });
  for (const { left, right } of pairUp(lines)) {
    if (!left || !right || left === right) continue;
    left.counterpart = right.text;
    right.counterpart = left.text;
  }
  return lines;
}

export function hunkHeader({ oldStart, newStart, heading, lines }: Hunk): string {
  const range = (start: number, otherSign: string): string => {
    const length = lines.filter((line) => line[0] !== otherSign).length;
    return `${length === 0 ? Math.max(0, start - 1) : start},${length}`;
  };
  return `@@ -${range(oldStart, '+')} +${range(newStart, '-')} @@ ${heading}`.trimEnd();
}
