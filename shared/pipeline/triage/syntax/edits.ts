import type { Hunk } from '../../../core/diff/file-diff.ts';

/** Lines of the head, and the lines of the base that they replace. Lines keep their CR and have no sign. */
export interface LineEdit {
  /** The number in the head of the first added line, or of the line after the removed ones. */
  line: number;
  removed: string[];
  added: string[];
}

/** One edit for each run of changed lines. */
export function editsOf({ newStart, lines }: Hunk): LineEdit[] {
  const edits: LineEdit[] = [];
  let open: LineEdit | undefined;
  let line = newStart;
  for (const raw of lines) {
    if (raw[0] === ' ') {
      open = undefined;
    } else {
      if (!open) {
        open = { line, removed: [], added: [] };
        edits.push(open);
      }
      (raw[0] === '+' ? open.added : open.removed).push(raw.slice(1));
    }
    if (raw[0] !== '-') line++;
  }
  return edits;
}

/** Cuts an edit around each pair of lines that differ only in spaces, quotes and separators. */
export function splitEdit({ line, removed, added }: LineEdit): LineEdit[] {
  const squeeze = (text: string): string => text.replace(/[\s"',;]/g, '');
  const waiting = new Map<string, number[]>();
  for (let index = removed.length - 1; index >= 0; index--) {
    const key = squeeze(removed[index] as string);
    if (/\w/.test(key))
      waiting
        .set(key, waiting.get(key) ?? [])
        .get(key)
        ?.push(index);
  }
  const parts: LineEdit[] = [];
  let [oldAt, newAt] = [0, 0];
  const cutAt = (oldEnd: number, newEnd: number): void => {
    parts.push({ line: line + newAt, removed: removed.slice(oldAt, oldEnd), added: added.slice(newAt, newEnd) });
    [oldAt, newAt] = [oldEnd, newEnd];
  };
  for (const [index, text] of added.entries()) {
    const matches = waiting.get(squeeze(text));
    let match = matches?.pop();
    while (match !== undefined && match < oldAt) match = matches?.pop();
    if (match === undefined) continue;
    cutAt(match, index);
    cutAt(match + 1, index + 1);
  }
  cutAt(removed.length, added.length);
  return parts;
}

/** The head as it would be without these edits, which are in order. */
export function withoutEdits(head: string, edits: LineEdit[]): string {
  const lines = head.split('\n');
  const parts: string[][] = [];
  let next = 0;
  for (const { line, removed, added } of edits) {
    parts.push(lines.slice(next, line - 1), removed);
    next = line - 1 + added.length;
  }
  parts.push(lines.slice(next));
  return parts
    .filter((part) => part.length > 0)
    .map((part) => part.join('\n'))
    .join('\n');
}
