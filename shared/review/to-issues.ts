import { type DiffLine, existsOn, type Hunk, lineNumberOn, numberLines } from '../diff/file-diff.ts';
import { digest } from '../hash.ts';
import { byPlace, bySeverity, type ExcerptLine, type Finding, type Issue } from './issue.ts';

const CONTEXT_LINES = 2;
const MAX_EXCERPT_LINES = 14;
const MAX_EXCERPT_CHARS = 300;

const DECLARATION =
  /\b(?:function\*?|def|class|fn|func|interface|struct|impl|trait|module)\s+(?:\([^)]*\)\s*)?([\w$]+)|^\s*(?!(?:if|else|for|while|switch|catch|return|do|with)\b)(?:[\w$<>[\],*&?:]+\s+)*[*&]*([\w$]+)\s*(?:=\s*(?:async\s*)?)?\(.*\{\s*$/;

/** Gives each finding its identity and its code frame. Worst first. */
export function toIssues(findings: Finding[], diffs: ReadonlyMap<string, Hunk[]>): Issue[] {
  const seen = new Map<string, number>();
  const issues = findings.toSorted(byPlace).map((finding): Issue => {
    const { evidence, symbol, excerpt } = locate(finding, diffs.get(finding.path) ?? []);
    // Never line numbers or wording, so that the id outlives a push and a differently worded answer.
    const identity = digest([finding.path, symbol, finding.category, evidence]);
    const twins = seen.get(identity) ?? 0;
    seen.set(identity, twins + 1);
    return { id: digest([identity, twins], 8), ...finding, status: 'open', symbol, excerpt };
  });
  return issues.sort(bySeverity);
}

function locate(
  { side, startLine, endLine }: Finding,
  hunks: Hunk[],
): { evidence: string; symbol: string | null; excerpt: ExcerptLine[] } {
  const isMarked = (line: DiffLine): boolean =>
    existsOn(side, line) && lineNumberOn(side, line) >= startLine && lineNumberOn(side, line) <= endLine;
  const hunk = hunks.findLast(({ oldStart, newStart }) => (side === 'new' ? newStart : oldStart) <= startLine);
  const lines = hunk ? numberLines(hunk) : [];
  const first = lines.findIndex(isMarked);
  if (!hunk || first === -1) return { evidence: '', symbol: null, excerpt: [] };

  const shown = lines.slice(Math.max(0, first - CONTEXT_LINES), lines.findLastIndex(isMarked) + 1 + CONTEXT_LINES);
  const above = lines.slice(0, first + 1).filter((line) => existsOn(side, line));
  return {
    evidence: lines
      .filter(isMarked)
      .map(({ text }) => text.replace(/\s+/g, ''))
      .join(''),
    symbol: enclosingSymbol(
      above.map(({ text }) => text),
      hunk.heading,
    ),
    excerpt: shown.slice(0, MAX_EXCERPT_LINES).map((line) => ({
      kind: line.kind,
      line: line.kind === 'removed' ? line.oldLine : line.newLine,
      text: line.text.length > MAX_EXCERPT_CHARS ? `${Buffer.from(line.text.slice(0, MAX_EXCERPT_CHARS))}…` : line.text,
      marked: isMarked(line),
    })),
  };
}

/** The nearest declaration that the last line is, or is indented under. */
function enclosingSymbol(lines: string[], heading: string): string | null {
  let depth = Number.POSITIVE_INFINITY;
  for (const text of [...lines.toReversed(), heading]) {
    const indent = text.search(/\S/);
    if (indent === -1 || indent >= depth) continue;
    depth = indent;
    const [, keyworded, called] = DECLARATION.exec(text.slice(0, 200)) ?? [];
    if (keyworded ?? called) return keyworded ?? called ?? null;
  }
  return null;
}
