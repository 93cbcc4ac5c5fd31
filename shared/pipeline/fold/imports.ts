// Renaming a module often re-sorts its import, so the old and the new statement may lie in different blocks.
import type { Row } from './tokens.ts';

/** Left out are `#include` and JavaScript's bare `import 'x'`, which are there for their order or their effects. */
const IMPORT = /^(?:import\s+[^'"(\s]|from\s+[\w.]+\s+import\s|(?:pub )?use\s+[\w:\\]+.*;|using\s+[\w.]+;)/;
const GO_IMPORT = /^\s+(?:(?!return\b)[\w.]+\s+)?"[^"\s]+"\s*$/;
const KEYWORDS = new Set(['import', 'from', 'use', 'using', 'static', 'type', 'as']);
const MAX_COMPARISONS = 40_000;
const LEAST_LIKENESS = 0.4;

export const isImport = (path: string, text: string): boolean =>
  IMPORT.test(text) || (path.endsWith('.go') && GO_IMPORT.test(text));

/** Separates whole import statements from the other lines. */
export function splitImports(path: string, rows: Row[]): { imports: Row[][]; others: Row[] } {
  const imports: Row[][] = [];
  const others: Row[] = [];
  let resume = 0;
  for (const [index, row] of rows.entries()) {
    if (index < resume) continue;
    const length = isImport(path, row.text) ? statementLength(rows, index) : 0;
    if (length > 0) imports.push(rows.slice(index, index + length));
    else others.push(row);
    resume = index + length;
  }
  return { imports, others };
}

/** The number of rows that a statement takes, or zero if it continues past the last row. */
function statementLength(rows: Row[], start: number): number {
  if (!/[{(,\\]\s*$/.test(rows[start]?.text ?? '')) return 1;
  let end = start + 1;
  while (/^\s/.test(rows[end]?.text ?? '')) end++;
  return /^[})]/.test(rows[end]?.text ?? '') ? end - start + 1 : 0;
}

/** Matches statements by the words that they share, the most alike first. */
export function pairImports<T extends { rows: Row[] }>(removed: T[], added: T[]): Map<T, T> {
  const pairs = new Map<T, T>();
  const isTooMany = removed.length * added.length > MAX_COMPARISONS;
  const news = added.map((statement, index) => ({ statement, index, words: wordsOf(statement.rows) }));
  const candidates: { old: T; now: T; score: number; distance: number }[] = [];
  for (const [index, old] of removed.entries()) {
    const words = wordsOf(old.rows);
    for (const other of isTooMany ? news.slice(index, index + 1) : news) {
      const score = likeness(words, other.words);
      const distance = Math.abs(index - other.index);
      if (score >= LEAST_LIKENESS) candidates.push({ old, now: other.statement, score, distance });
    }
  }
  const taken = new Set<T>();
  for (const { old, now } of candidates.sort((a, b) => b.score - a.score || a.distance - b.distance)) {
    if (pairs.has(old) || taken.has(now)) continue;
    pairs.set(old, now);
    taken.add(now);
  }
  return pairs;
}

function wordsOf(rows: Row[]): Set<string> {
  const words = new Set<string>();
  for (const { text } of rows) for (const word of text.match(/\w+/g) ?? []) if (!KEYWORDS.has(word)) words.add(word);
  return words;
}

function likeness(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return (2 * shared) / (a.size + b.size);
}
