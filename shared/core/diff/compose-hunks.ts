import type { Hunk } from './file-diff.ts';
import { NO_NEWLINE } from './section.ts';
import { hunksBetween } from './text-hunks.ts';

/** What two successive diffs say about one line of the version between them, and about the gap above it. */
interface Slot {
  removedAbove: string[];
  addedAbove: string[];
  text?: string;
  addedByFirst?: boolean;
  removedBySecond?: boolean;
  heading?: string;
}

/** The hunks of both diffs applied in turn. Undefined if the second does not start from what the first leaves. */
export function composeHunks(first: Hunk[], second: Hunk[]): Hunk[] | undefined {
  const slots = new Map<number, Slot>();
  const slotAt = (line: number): Slot => {
    const slot = slots.get(line) ?? { removedAbove: [], addedAbove: [] };
    slots.set(line, slot);
    return slot;
  };
  for (const hunk of first) {
    let at = hunk.newStart;
    slotAt(at).heading = hunk.heading;
    for (const line of hunk.lines) {
      if (line[0] === '-') {
        slotAt(at).removedAbove.push(line);
        continue;
      }
      const slot = slotAt(at++);
      if (slot.text !== undefined) return undefined;
      Object.assign(slot, { text: line.slice(1), addedByFirst: line[0] === '+' });
    }
  }
  for (const hunk of second) {
    let at = hunk.oldStart;
    slotAt(at).heading ??= hunk.heading;
    for (const line of hunk.lines) {
      if (line[0] === '+') {
        slotAt(at).addedAbove.push(line);
        continue;
      }
      const slot = slotAt(at++);
      slot.text ??= line.slice(1);
      if (slot.text !== line.slice(1)) return undefined;
      slot.removedBySecond ||= line[0] === '-';
    }
  }
  return joinSlots(slots).flatMap(shorten);
}

/** One hunk for each unbroken run of known lines. */
function joinSlots(slots: Map<number, Slot>): Hunk[] {
  const hunks: Hunk[] = [];
  let oldShift = 0;
  let newShift = 0;
  let lines: string[] = [];
  let continuesAt: number | undefined;
  for (const [at, slot] of [...slots].sort(([a], [b]) => a - b)) {
    if (at !== continuesAt) {
      lines = [];
      hunks.push({ oldStart: at + oldShift, newStart: at + newShift, heading: slot.heading ?? '', lines });
    }
    for (const line of slot.removedAbove.concat(slot.addedAbove)) lines.push(line);
    oldShift += slot.removedAbove.length - (slot.addedByFirst ? 1 : 0);
    newShift += slot.addedAbove.length - (slot.removedBySecond ? 1 : 0);
    continuesAt = slot.text === undefined ? undefined : at + 1;
    if (slot.text === undefined || (slot.addedByFirst && slot.removedBySecond)) continue;
    lines.push((slot.addedByFirst ? '+' : slot.removedBySecond ? '-' : ' ') + slot.text);
  }
  return hunks;
}

/** Diffs the hunk's two sides afresh, so that a line which was removed and put back is no change. */
function shorten(hunk: Hunk): Hunk[] {
  const sideWithout = (sign: string): string =>
    hunk.lines
      .filter((line) => line[0] !== sign)
      .map((line) => (line.endsWith(NO_NEWLINE) ? line.slice(1, -1) : `${line.slice(1)}\n`))
      .join('');
  const shorter = hunksBetween(sideWithout('+'), sideWithout('-'));
  if (!shorter) return [hunk];
  return shorter.map(({ oldStart, newStart, lines }, index) => ({
    oldStart: hunk.oldStart + oldStart - 1,
    newStart: hunk.newStart + newStart - 1,
    heading: index === 0 ? hunk.heading : '',
    lines,
  }));
}
