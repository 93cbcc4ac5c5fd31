// Where a finding stands in its file's diff, now and after later pushes.

import { digest } from '../base/hash.ts';
import { clip } from '../base/text.ts';
import { type DiffLine, existsOn, type Hunk, lineNumberOn, numberLines, type Side } from '../diff/file-diff.ts';
import { enclosingSymbol } from './enclosing-symbol.ts';
import type { Finding, Issue } from './issue.ts';

export type Span = Pick<Finding, 'side' | 'startLine' | 'endLine'>;
export type Position = Pick<Issue, 'symbol' | 'excerpt' | 'anchor'>;

const CONTEXT_LINES = 2;
const MAX_EXCERPT_LINES = 14;
const MAX_EXCERPT_CHARS = 300;
const MAX_ANCHOR_LINES = 12;

const isFilled = ({ text }: DiffLine): boolean => /\S/.test(text);
const lineDigest = ({ text }: DiffLine): string => digest(text.replace(/\s+/g, ''), 8);

/** Cached, since a file with many findings would otherwise be hashed once for each. */
const digested = new WeakMap<Hunk, { line: DiffLine; digest: string }[]>();

function filledLines(hunk: Hunk, side: Side): { line: DiffLine; digest: string }[] {
  const lines =
    digested.get(hunk) ??
    numberLines(hunk)
      .filter(isFilled)
      .map((line) => ({ line, digest: lineDigest(line) }));
  digested.set(hunk, lines);
  return lines.filter(({ line }) => existsOn(side, line));
}

export function hunkAt({ side, startLine }: Span, hunks: Hunk[]): Hunk | undefined {
  return hunks.findLast(({ oldStart, newStart }) => (side === 'new' ? newStart : oldStart) <= startLine);
}

/** Every place where lines with these digests follow one another. */
export function spansOf(digests: string[], side: Side, hunks: Hunk[]): Span[] {
  return hunks.flatMap((hunk) => {
    const lines = filledLines(hunk, side);
    return lines.flatMap(({ line }, start) => {
      const last = lines[start + digests.length - 1];
      const matches =
        last && digests.length > 0 && digests.every((wanted, offset) => lines[start + offset]?.digest === wanted);
      return matches ? [{ side, startLine: lineNumberOn(side, line), endLine: lineNumberOn(side, last.line) }] : [];
    });
  });
}

export function positionOf(span: Span, hunks: Hunk[]): Position {
  const { side, startLine, endLine } = span;
  const isMarked = (line: DiffLine): boolean =>
    existsOn(side, line) && lineNumberOn(side, line) >= startLine && lineNumberOn(side, line) <= endLine;
  const hunk = hunkAt(span, hunks);
  const lines = hunk ? numberLines(hunk) : [];
  const first = lines.findIndex(isMarked);
  if (!hunk || first === -1) return { symbol: null, excerpt: [] };

  const shown = lines.slice(Math.max(0, first - CONTEXT_LINES), lines.findLastIndex(isMarked) + 1 + CONTEXT_LINES);
  const above = lines.slice(0, first + 1).filter((line) => existsOn(side, line));
  const evidence = lines
    .filter((line) => isMarked(line) && isFilled(line))
    .slice(0, MAX_ANCHOR_LINES)
    .map(lineDigest);
  return {
    symbol: enclosingSymbol(
      above.map(({ text }) => text),
      hunk.heading,
    ),
    excerpt: shown.slice(0, MAX_EXCERPT_LINES).map((line) => ({
      kind: line.kind,
      line: line.kind === 'removed' ? line.oldLine : line.newLine,
      text: clip(line.text, MAX_EXCERPT_CHARS),
      marked: isMarked(line),
    })),
    anchor: { lines: evidence, copies: spansOf(evidence, side, hunks).length },
  };
}
