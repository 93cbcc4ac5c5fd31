// Describes the code around one edit at several widths, from the old text alone to its whole line, and turns each
// description into a regular expression that finds other code like it.
import type { TokenEdit } from './token-edits.ts';

export interface Shape {
  /**
   * With `old` and `tail`, a regular expression for one line: what precedes the old text, that text, and what follows.
   */
  lead: string;
  old: string;
  tail: string;
  /** Texts that every match holds, longest first. */
  parts: string[];
  /** What the line above must be, if that matters. */
  above?: string;
}

/** The old text of an edit, as far as it lies on one line, and the rest of that line. */
export interface Surroundings {
  start: string;
  old: string;
  end: string;
}

const MAX_LINE_CHARS = 300;

export const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+');
/** The nearest word and the signs up to it. */
export const wordBefore = (text: string): string => /$(?<=(\w*\W*))/.exec(text)?.[1]?.trimStart() ?? '';
export const wordAfter = (text: string): string => /^\W*\w*/.exec(text)?.[0].trimEnd() ?? '';
const partsOf = (text: string): string[] => text.match(/\S+/g)?.sort((a, b) => b.length - a.length) ?? [];

export function surroundingsOf({ before, origin }: TokenEdit): Surroundings | undefined {
  if (!origin || origin.row.text.length > MAX_LINE_CHARS) return undefined;
  const { row, column } = origin;
  const [old = ''] = before.split('\n');
  if (!row.text.startsWith(old, column)) return undefined;
  return { start: row.text.slice(0, column), old, end: row.text.slice(column + old.length) };
}

/**
 * A shape as plain text, so that equal ones can be counted. `near` is the old text with the words beside it, `line` its
 * whole line, `suffix` a string that was appended to, and `opening` the first word of a line that gained text.
 */
export type Outline = { kind: 'near' | 'line' | 'suffix' | 'opening'; lead: string; tail: string; above?: string };

export function outlinesOf({ before, origin }: TokenEdit, { start, old, end }: Surroundings): Outline[] {
  const outlines: Outline[] = [{ kind: 'line', lead: start.trimStart(), tail: end.trimEnd() }];
  const [left, right] = [wordBefore(start), wordAfter(end)];
  const near = (lead: string, tail: string): Outline => ({ kind: 'near', lead, tail });
  const { stringAt = -1, row } = origin ?? {};
  const endsString = stringAt >= 0 && end[0] === start[stringAt];
  if (old.trim() !== '') {
    outlines.push(near('', ''));
    if (left) outlines.push(near(left, ''));
    if (right) outlines.push(near('', right));
    if (left && right) outlines.push(near(left, right));
    if (row && /\w/.test(row.above)) outlines.push({ ...near('', ''), above: row.above.trim() });
  } else if (endsString) {
    // Text put at the end of a string, as in `from '../../fold/a'`: how the string is introduced, and how it begins.
    const [, opening = '', rest = ''] = /^(.\W*)(.*)$/s.exec(start.slice(stringAt)) ?? [];
    const lead = wordBefore(start.slice(0, stringAt)) + opening;
    if (opening.length > 1) outlines.push({ kind: rest ? 'suffix' : 'near', lead, tail: end.charAt(0) });
  } else if (before === '' && left && right) {
    outlines.push(near(left, right));
  }
  // What is added to every line that opens in a certain way is missing from one that lacks it.
  const opening = /^\W*\w+[^\w\s]*/.exec(start)?.[0].trimStart();
  if (before === '' && opening && !endsString) outlines.push({ kind: 'opening', lead: opening, tail: '' });
  return outlines;
}

export function shapeOf({ kind, lead, tail, above }: Outline, old: string, after: string): Shape {
  const whole = lead + old + tail;
  if (kind === 'opening') {
    const edge = /\w$/.test(lead) ? '\\b' : '';
    return {
      lead: `^\\s*${literal(lead)}${edge}`,
      old: `(?!.*${literal(after)})`,
      tail: '',
      parts: partsOf(lead),
    };
  }
  const [opens, closes] =
    kind === 'line' ? ['^\\s*', '\\s*$'] : [/^\w/.test(whole) ? '\\b' : '', /\w$/.test(whole) ? '\\b' : ''];
  // A string that already ends in an extension, as `'./a.json'` does, was not missed.
  const body = kind === 'suffix' ? `\\w[^${tail}]*(?=${tail})(?<!\\.\\w+)` : '';
  // The new text may contain the old, as `warning` does `warn`, and must not match.
  const now = after.length > old.length && kind !== 'line' && literal(after);
  return {
    lead: opens + literal(lead) + body,
    old: now ? `(?!${now})${literal(old)}(?<!${now})` : literal(old),
    tail: literal(tail) + closes,
    parts: partsOf(kind === 'suffix' ? lead : whole),
    above,
  };
}
