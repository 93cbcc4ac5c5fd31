// The short runs of words that a change takes out of lines. They need no pairing of old and new, so hand edits count too.
import type { Site } from './sites.ts';

export const MAX_PHRASED_CHARS = 300;

export interface Removed {
  /** How many lines lost each phrase. */
  counts: Map<string, number>;
  /** The same, for each file. */
  byPath: Map<string, Map<string, number>>;
  /** The first word of each phrase. */
  openers: Set<string>;
}

/**
 * Each word alone, with the sign after it, and with the next one and two words; and the line from its first word on.
 * @param openers If given, only phrases that begin with one of these are wanted.
 */
export function phrasesOf(text: string, openers?: ReadonlySet<string>): string[] {
  // Words stand at the odd places.
  const parts = text.split(/(\w+)/);
  const phrases: string[] = [];
  for (let at = 1; at < parts.length; at += 2) {
    const word = parts[at] ?? '';
    if (openers && !openers.has(word)) continue;
    const signs = parts[at + 1] ?? '';
    phrases.push(word);
    if (signs.trim() !== '') phrases.push(word + signs.trim().charAt(0));
    if (at + 2 < parts.length) phrases.push(word + signs + parts[at + 2]);
    if (at + 4 < parts.length) phrases.push(word + signs + parts[at + 2] + parts[at + 3] + parts[at + 4]);
    if (at === 1) phrases.push(`${text.slice(parts[0]?.length).trimEnd()}\n`);
  }
  return phrases;
}

export function count(counts: Map<string, number>, phrase: string): void {
  counts.set(phrase, (counts.get(phrase) ?? 0) + 1);
}

export function removedPhrases(sites: Site[]): Removed {
  const removed: Removed = { counts: new Map(), byPath: new Map(), openers: new Set() };
  for (const { path, blocks } of sites) {
    const lines = blocks.flatMap(({ hunk, from, to }) => hunk.lines.slice(from, to));
    const sideOf = (sign: string): string[] =>
      lines
        .filter((line) => line[0] === sign && line.length <= MAX_PHRASED_CHARS)
        .flatMap((line) => [...new Set(phrasesOf(line.slice(1)))]);
    const kept = new Set(sideOf('+'));
    const own = removed.byPath.get(path) ?? new Map<string, number>();
    removed.byPath.set(path, own);
    for (const phrase of sideOf('-').filter((old) => !kept.has(old))) {
      count(removed.counts, phrase);
      count(own, phrase);
      removed.openers.add(/^\w+/.exec(phrase)?.[0] ?? '');
    }
  }
  return removed;
}
