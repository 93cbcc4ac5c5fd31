import { diffArrays } from 'diff';

/** Replaces the old lines from `oldStart` up to `oldEnd` with the new ones from `newStart` up to `newEnd`. */
export interface ChangedRange {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

const MAX_SLIDE_LINES = 100;

/** If the time runs out, one edit replaces the whole file. */
export function findEdits(olds: string[], news: string[], timeout: number): ChangedRange[] {
  const parts = olds.length > 0 && news.length > 0 ? diffArrays(olds, news, { timeout }) : undefined;
  if (!parts) return [{ oldStart: 0, oldEnd: olds.length, newStart: 0, newEnd: news.length }];
  const edits: ChangedRange[] = [];
  let oldEnd = 0;
  let newEnd = 0;
  for (const { added, removed, count } of parts) {
    const start = { oldStart: oldEnd, newStart: newEnd };
    if (!added) oldEnd += count;
    if (!removed) newEnd += count;
    if (added || removed) append(edits, { ...start, oldEnd, newEnd });
  }
  return settle(edits, olds, news);
}

/**
 * A block that is only added or only removed can often stand in several places, as when it ends with the same brace
 * as the code before it. It joins a neighbour that it can reach, or else goes where a reader would draw it.
 */
function settle(edits: ChangedRange[], olds: string[], news: string[]): ChangedRange[] {
  const settled: ChangedRange[] = [];
  for (const [n, edit] of edits.entries()) {
    const isAddition = edit.oldStart === edit.oldEnd;
    if (!isAddition && edit.newStart !== edit.newEnd) {
      append(settled, edit);
      continue;
    }
    const [lines, start, end] = isAddition ? [news, edit.newStart, edit.newEnd] : [olds, edit.oldStart, edit.oldEnd];
    const roomAbove = edit.oldStart - (settled.at(-1)?.oldEnd ?? 0);
    const roomBelow = (edits[n + 1]?.oldStart ?? olds.length) - edit.oldEnd;
    let up = 0;
    while (up < roomAbove && lines[start - up - 1] === lines[end - up - 1]) up++;
    let down = 0;
    while (down < roomBelow && lines[start + down] === lines[end + down]) down++;

    let shift = down;
    if (up === roomAbove && settled.length > 0) shift = -up;
    else if (down < roomBelow || n === edits.length - 1) {
      const cost = (by: number): number => costOfCut(lines, start + by) + costOfCut(lines, end + by);
      for (let by = down - 1; by >= Math.max(-up, down - MAX_SLIDE_LINES); by--) if (cost(by) < cost(shift)) shift = by;
    }
    const { oldStart, oldEnd, newStart, newEnd } = edit;
    append(settled, {
      oldStart: oldStart + shift,
      oldEnd: oldEnd + shift,
      newStart: newStart + shift,
      newEnd: newEnd + shift,
    });
  }
  return settled;
}

/** A cut reads best before a line with little indentation, and after a blank one. */
function costOfCut(lines: string[], at: number): number {
  const isBlank = (line: string | undefined): boolean => !/\S/.test(line ?? '');
  const next = lines.slice(at, at + 20).find((line) => !isBlank(line)) ?? '';
  const indentation = (/^[ \t]*/.exec(next)?.[0] ?? '').replaceAll('\t', ' '.repeat(8)).length;
  return indentation * 4 + (isBlank(lines[at - 1]) ? 0 : isBlank(lines[at]) ? 1 : 3);
}

function append(edits: ChangedRange[], edit: ChangedRange): void {
  const last = edits.at(-1);
  if (last?.oldEnd === edit.oldStart) Object.assign(last, { oldEnd: edit.oldEnd, newEnd: edit.newEnd });
  else edits.push(edit);
}
