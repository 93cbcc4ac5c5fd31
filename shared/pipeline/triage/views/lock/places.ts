import { type DiffLine, type FileDiff, numberLines } from '../../../../core/diff/file-diff.ts';
import type { Entry } from './entry.ts';

export type Place = (entry: Entry, near?: string) => number;

/** Finds a changed line within an entry, since hosts take comments only on the lines of a diff. */
export function placesIn(file: FileDiff, entries: Entry[], kind: 'added' | 'removed'): Place {
  const starts = [...new Set(entries.map(({ line }) => line))].sort((a, b) => a - b);
  const numberOf = (line: DiffLine): number => (kind === 'added' ? line.newLine : line.oldLine);
  const changed = new Map<number | undefined, DiffLine[]>(starts.map((start) => [start, []]));
  let at = 0;
  for (const line of file.hunks.flatMap(numberLines)) {
    while ((starts[at + 1] ?? Number.POSITIVE_INFINITY) <= numberOf(line)) at++;
    if (line.kind === kind) changed.get(starts[at])?.push(line);
  }
  return (entry, near) => {
    const lines = changed.get(entry.line)?.slice(0, 500) ?? [];
    const line = (near && lines.find(({ text }) => text.includes(near))) || lines[0];
    return line ? numberOf(line) : entry.line;
  };
}
