// Changes as a few lines of words, each under the number of a line that it is about.

import { groupBy } from '../../../../core/base/group-by.ts';
import { grouped } from '../../../../core/base/text.ts';
import type { Hunk } from '../../../../core/diff/file-diff.ts';
import { type Change, Rank } from './change.ts';

/** With the marks around each line, about 1,500 tokens. Unusual changes are told even past it. */
const ROOM_CHARS = 3600;
const CHARS_AROUND_A_LINE = 25;
/** More than this many of one change share a line. */
const FEW = 3;
const NAMES_OF_A_CROWD = 8;

export interface Row {
  text: string;
  line: number;
  isRemoved?: boolean;
}

/** @returns The rows, most unusual first, and a count of all that they leave out. */
export function tell(changes: Change[], lineOf: (change: Change) => number): { rows: Row[]; counts: string[] } {
  const distinct = new Map(changes.toReversed().map((change) => [`${change.what}\n${change.subject}`, change]));
  const ordered = [...distinct.values()].reverse().sort((a, b) => a.rank - b.rank);
  const rows: Row[] = [];
  let room = ROOM_CHARS;
  const add = (change: Change, subjects: string): void => {
    rows.push({ text: `${subjects}: ${change.what}`, line: lineOf(change), isRemoved: change.isRemoved });
    room -= subjects.length + change.what.length + CHARS_AROUND_A_LINE;
  };
  const left: Change[] = [];
  for (const group of groupBy(ordered, ({ rank, what }) => `${rank} ${what}`).values()) {
    const [first] = group;
    if (!first) continue;
    const isRoutine = first.rank > Rank.alike;
    if (first.rank === Rank.alike && group.length > FEW) {
      const names = group.slice(0, NAMES_OF_A_CROWD).map(({ subject }) => subject);
      const more = group.length - names.length;
      add(first, names.join(', ') + (more > 0 ? ` and ${grouped(more)} more` : ''));
      continue;
    }
    // Long lists are packed, which names twice as many in the same room.
    const size = group.length > 10 * FEW ? NAMES_OF_A_CROWD : 1;
    for (let from = 0; from < group.length; from += size) {
      const some = group.slice(from, from + size);
      if (isRoutine && (room <= 0 || first.rank === Rank.counted)) left.push(...some);
      else add(some[0] ?? first, some.map(({ subject }) => subject).join(', '));
    }
  }
  const kindOf = ({ rank, what }: Change): string =>
    rank === Rank.counted
      ? what
      : (/^(?:added|removed|upgraded)\b/.exec(what)?.[0] ?? 'dependency or its range changed');
  return { rows, counts: [...groupBy(left, kindOf)].map(([what, { length }]) => `${what} (${grouped(length)})`) };
}

export function hunksOf(rows: Row[]): Hunk[] {
  const byLine = groupBy(rows, ({ line, isRemoved }) => `${isRemoved ? '-' : '+'}${line}`);
  return [...byLine].map(([place, same]) => {
    const line = Number(place.slice(1));
    const text = same.map((row) => row.text.replace(/[\r\n]/g, '\\n')).join('; ');
    return { oldStart: line, newStart: line, heading: '', lines: [place[0] + text] };
  });
}
