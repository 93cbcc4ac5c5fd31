import { structuredPatch } from 'diff';
import type { Hunk } from './file-diff.ts';
import { NO_NEWLINE } from './section.ts';

/** Past this many edits a shortest diff takes too long to find, and a longer one is just as true. */
const MAX_EDITS = 1000;

/** A shortest diff, whose lines may end in `NO_NEWLINE`. Undefined if the texts differ too much to look for one. */
export function hunksBetween(before: string, after: string): Hunk[] | undefined {
  const patch = structuredPatch('', '', before, after, undefined, undefined, { context: 3, maxEditLength: MAX_EDITS });
  return patch?.hunks.map(({ oldStart, newStart, lines }) => ({
    oldStart,
    newStart,
    heading: '',
    lines: lines.flatMap((line, at) =>
      line[0] === '\\' ? [] : line + (lines[at + 1]?.[0] === '\\' ? NO_NEWLINE : ''),
    ),
  }));
}
