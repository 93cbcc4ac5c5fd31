import { type DiffLine, existsOn, type Hunk, lineNumberOn, numberLines, type Side } from '../../core/diff/file-diff.ts';
import type { Finding } from '../../core/review/issue.ts';
import { MASK } from '../../core/secrets/secret.ts';
import { LEFT_OUT } from '../triage/views/encoded-runs.ts';
import type { Claimed } from './answers.ts';

export type Placement = Pick<Finding, 'side' | 'startLine' | 'endLine' | 'fix'>;

const NEARBY_LINES = 30;

const squeeze = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** Where the quoted lines stand, whole, in the diff, at or near the line named. Undefined if it does not. */
export function placeEvidence(
  hunks: Hunk[],
  claimed: Pick<Claimed, 'side' | 'line' | 'evidence' | 'replacement'>,
): Placement | undefined {
  const quoted = claimed.evidence
    .split('\n')
    .map((line) => squeeze(line.replace(/^[-+ ]?\d+\|/, '')))
    .filter((line) => line !== '');
  if (quoted.length === 0) return undefined;

  for (const side of [claimed.side, claimed.side === 'new' ? 'old' : 'new'] as const) {
    const distance = (lines: DiffLine[]): number => Math.abs(range(side, lines).startLine - claimed.line);
    const [nearest] = hunks
      .flatMap((hunk) => occurrences(hunk, side, quoted))
      .sort((a, b) => distance(a) - distance(b));
    if (!nearest || distance(nearest) > NEARBY_LINES) continue;
    // Unchanged lines are on both sides, and are reported on the new one.
    const shown = nearest.some(({ kind }) => kind === 'removed')
      ? 'old'
      : side === 'old' && isSpread(nearest)
        ? 'old'
        : 'new';
    const lines = range(shown, nearest);
    const { replacement } = claimed;
    const fixes = shown === 'new' && replacement !== null && isUsableFix(nearest, replacement);
    return { side: shown, ...lines, fix: fixes ? { ...lines, replacement: replacement.replace(/\n$/, '') } : null };
  }
  return undefined;
}

/** Whether added lines stand between these on the new side. */
function isSpread(lines: DiffLine[]): boolean {
  const { startLine, endLine } = range('new', lines);
  return endLine - startLine >= lines.length;
}

/** Blank lines are passed over in the search, but are part of what is found. */
function occurrences(hunk: Hunk, side: Side, quoted: string[]): DiffLine[][] {
  const lines = numberLines(hunk).filter((line) => existsOn(side, line));
  const filled = lines.map((line, index) => ({ text: squeeze(line.text), index })).filter(({ text }) => text !== '');
  return filled.flatMap(({ index }, start) => {
    const last = filled[start + quoted.length - 1];
    const matches = last && quoted.every((text, offset) => filled[start + offset]?.text === text);
    return matches ? [lines.slice(index, last.index + 1)] : [];
  });
}

function range(side: Side, lines: DiffLine[]): { startLine: number; endLine: number } {
  const numbers = lines.map((line) => lineNumberOn(side, line));
  return { startLine: Math.min(...numbers), endLine: Math.max(...numbers) };
}

/** A fix that holds a mask, or stands for an encoded run, would destroy the value. */
function isUsableFix(lines: DiffLine[], replacement: string): boolean {
  const code = lines.map(({ text }) => text).join('\n');
  const changesSomething = code.trimEnd() !== replacement.trimEnd();
  return changesSomething && ![MASK, LEFT_OUT].some((mark) => `${code}${replacement}`.includes(mark));
}
