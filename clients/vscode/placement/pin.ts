// Keeps an issue on its code, in a file that may differ from what was reviewed and goes on changing.
import type { Issue } from '../../../shared/core/review/issue.ts';
import { matchesLine, type Pattern, patternOf, splitLines, standsAt } from './pattern.ts';

export interface Pin {
  /** From 0. */
  start: number;
  length: number;
  /** `intact`: the reviewed code stands here. `applied`: the fix does. `changed`: neither, so the place is a guess. */
  state: 'intact' | 'applied' | 'changed';
  /** How often the code was known to stand in the file. With fewer now, a copy may be only a lookalike. */
  copies: number;
}

/** One replacement in a document, in the positions from before it. */
export interface TextEdit {
  range: { start: { line: number; character: number }; end: { line: number; character: number } };
  text: string;
}

export function pinIssue(issue: Issue, lines: string[]): Pin {
  const { line, length } = patternOf(issue);
  return repin(issue, { start: line, length, state: 'changed', copies: issue.anchor?.copies ?? 1 }, lines);
}

/** @param lines The document after the edits. */
export function followEdits(issue: Issue, pin: Pin, edits: readonly TextEdit[], lines: string[]): Pin {
  const moved = edits.reduce(shift, pin);
  const [{ target }, replacement] = [patternOf(issue), replacementLines(issue)];
  const isExtended = replacement.length > target.length && standsAt(replacement, lines, moved.start);
  const isUntouched = moved.state === 'intact' && standsAt(target, lines, moved.start) && !isExtended;
  return isUntouched ? clamp(moved, lines) : repin(issue, moved, lines);
}

export function replacementLines({ fix }: Issue): string[] {
  return fix?.replacement ? splitLines(fix.replacement) : [];
}

/** Searches the file afresh. The pin says only where the code is likeliest to be. */
export function repin(issue: Issue, pin: Pin, lines: string[]): Pin {
  const pattern = patternOf(issue);
  if (pattern.target.length === 0) return clamp({ ...pin, state: 'intact' }, lines);
  const replacement = replacementLines(issue);
  const found = search(pattern, pin, lines);
  const isWhollyThere = found && agreement(pattern, lines, found.start, pattern.length) === 1;
  // A fix may keep the old lines and add to them, so finding those does not prove that it is still to be applied.
  if (issue.fix && (!isWhollyThere || replacement.length > pattern.length)) {
    const stays = pin.state === 'applied' && replacement.length > 0 && standsAt(replacement, lines, pin.start);
    const start = stays ? pin.start : findApplied(pattern, replacement, pin, lines);
    if (start !== undefined) return clamp({ ...pin, start, length: replacement.length, state: 'applied' }, lines);
  }
  if (found) return clamp(found, lines);
  if (pin.state === 'applied') return clamp(pin, lines);
  return clamp({ ...pin, start: guess(pattern, pin, lines), state: 'changed' }, lines);
}

function search(pattern: Pattern, pin: Pin, lines: string[]): Pin | undefined {
  const { target, length } = pattern;
  const starts = startsWhere(lines, (start) => standsAt(target, lines, start));
  const [best, second] = rank(starts, pin, (start) => agreement(pattern, lines, start, length));
  if (!best) return undefined;
  // Counted as the review counts them, whatever their indentation.
  const [trimmedTarget, trimmedLines] = [target.map((text) => text.trim()), lines.map((text) => text.trim())];
  const alike = startsWhere(lines, (start) => standsAt(trimmedTarget, trimmedLines, start));
  const copies = Math.max(starts.length, alike.length);
  const hasNotMoved = best.start === pin.start && best.score === 1;
  const isClearlyIt = best.score >= 0.5 && best.score > (second?.score ?? -1) && copies >= pin.copies;
  return hasNotMoved || isClearlyIt ? { start: best.start, length, state: 'intact', copies } : undefined;
}

function findApplied(pattern: Pattern, replacement: string[], pin: Pin, lines: string[]): number | undefined {
  // Only what stands on both sides can show that lines were deleted.
  if (replacement.length === 0 && ![pattern.above, pattern.below].every((side) => side.join('').trim()))
    return undefined;
  const fits = (start: number): boolean =>
    standsAt(replacement, lines, start) && agreement(pattern, lines, start, replacement.length) === 1;
  const starts = startsWhere(lines, fits);
  return starts.includes(pin.start) ? pin.start : starts.length === 1 && pin.copies <= 1 ? starts[0] : undefined;
}

/** Between the lines that used to surround it, if they can be found. */
function guess(pattern: Pattern, pin: Pin, lines: string[]): number {
  const score = (start: number): number => agreement(pattern, lines, start, pattern.length);
  if (score(pin.start) >= 0.5) return pin.start;
  return (
    rank(
      startsWhere(lines, (start) => score(start) === 1),
      pin,
      score,
    )[0]?.start ?? pin.start
  );
}

/** The share of the excerpt's surrounding lines that stand around this place. Blank ones prove nothing. */
function agreement({ above, below }: Pattern, lines: string[], start: number, length: number): number {
  const votes = [
    ...above.map((text, offset) => ({ text, at: start - above.length + offset })),
    ...below.map((text, offset) => ({ text, at: start + length + offset })),
  ].filter(({ text }) => text.trim() !== '');
  return votes.length === 0 ? 1 : votes.filter(({ text, at }) => matchesLine(text, lines[at])).length / votes.length;
}

function startsWhere(lines: string[], fits: (start: number) => boolean): number[] {
  return [...lines.keys()].filter(fits);
}

/** Best first, then nearest. */
function rank(starts: number[], pin: Pin, score: (start: number) => number): { start: number; score: number }[] {
  return starts
    .map((start) => ({ start, score: score(start) }))
    .sort((a, b) => b.score - a.score || Math.abs(a.start - pin.start) - Math.abs(b.start - pin.start));
}

function shift(pin: Pin, { range: { start, end }, text }: TextEdit): Pin {
  const growth = text.split('\n').length - 1 - (end.line - start.line);
  const last = pin.start + Math.max(pin.length, 1) - 1;
  if (start.line > last) return pin;
  if (end.line < pin.start || (end.line === pin.start && end.character === 0)) {
    return { ...pin, start: pin.start + growth };
  }
  const isInsertion = start.line === end.line && start.character === end.character;
  if (isInsertion && start.line === last) return pin;
  // Deleting the code can slide a twin into its place, so the same text there is no longer proof.
  const state = pin.state === 'intact' ? 'changed' : pin.state;
  return { ...pin, start: Math.min(pin.start, start.line), length: Math.max(1, pin.length + growth), state };
}

function clamp(pin: Pin, lines: string[]): Pin {
  const start = Math.max(0, Math.min(pin.start, lines.length - 1));
  return { ...pin, start, length: Math.min(pin.length, lines.length - start) };
}
