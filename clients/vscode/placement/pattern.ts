// What an issue's excerpt says that its place in the file looks like.
import type { ExcerptLine, Issue } from '../../../shared/core/review/issue.ts';
import { MASK } from '../../../shared/core/secrets/secret.ts';

export interface Pattern {
  above: string[];
  /** The lines to mark. Empty if the excerpt has none that the new side has. */
  target: string[];
  below: string[];
  /** Where the target stood in the reviewed file, from 0. */
  line: number;
  /** More than the target's length when the excerpt was cut short. */
  length: number;
}

/** An excerpt's line is cut at this length, and then ends in an ellipsis. */
const CLIPPED_AT = 300;

export function patternOf({ excerpt, side, startLine, endLine }: Issue): Pattern {
  const kept = excerpt.filter(({ kind }) => kind !== 'removed');
  const marked = side === 'new' ? kept.filter((line) => line.marked) : besideRemoval(excerpt);
  const [first] = marked;
  const length = side === 'new' ? Math.max(1, endLine - startLine + 1) : 1;
  if (!first) return { above: [], target: [], below: [], line: Math.max(0, startLine - 1), length };
  const texts = kept.map(({ text }) => bare(text));
  const start = kept.indexOf(first);
  const end = start + marked.length;
  return {
    above: texts.slice(0, start),
    target: texts.slice(start, end),
    below: texts.slice(end),
    line: first.line - 1,
    length,
  };
}

/** Removed code is shown at the line that now stands in its place, or else the one before. */
function besideRemoval(excerpt: ExcerptLine[]): ExcerptLine[] {
  const removal = excerpt.findIndex(({ marked }) => marked);
  const stays = ({ kind }: ExcerptLine): boolean => kind !== 'removed';
  const line = excerpt.slice(removal).find(stays) ?? excerpt.findLast(stays);
  return line ? [line] : [];
}

/** A diff keeps the carriage return and the byte order mark, which an editor's lines lack. */
const bare = (text: string): string => text.replace(/^\uFEFF|\r$/g, '');

export function splitLines(text: string): string[] {
  return text.split('\n').map(bare);
}

const isClipped = (text: string): boolean => text.length >= CLIPPED_AT && text.endsWith('…');

/** Whether the excerpt has the line in full. */
export function isWhole(text: string): boolean {
  return !isClipped(text) && !text.includes(MASK);
}

/** What is masked or clipped matches anything. */
export function matchesLine(wanted: string, actual: string | undefined): boolean {
  if (actual === undefined) return false;
  if (isWhole(wanted)) return wanted === actual;
  // The last character before the cut may be half of a pair.
  const pieces = (isClipped(wanted) ? wanted.slice(0, -2) + MASK : wanted).split(MASK);
  return actual.startsWith(pieces[0] ?? '') && actual.endsWith(pieces.at(-1) ?? '');
}

export function standsAt(wanted: string[], lines: string[], start: number): boolean {
  return wanted.every((text, offset) => matchesLine(text, lines[start + offset]));
}
