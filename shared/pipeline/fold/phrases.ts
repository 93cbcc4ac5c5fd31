// A _phrase_ is a short run of words. Counting those that a change removes needs no match between old and new lines, so
// it works for edits made by hand too.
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
  const edges = wordEdges(text);
  const phrases: string[] = [];
  for (let at = 0; at < edges.length; at += 2) {
    const word = text.slice(edges[at], edges[at + 1]);
    if (openers && !openers.has(word)) continue;
    const sign = text
      .slice(edges[at + 1], edges[at + 2])
      .trimStart()
      .charAt(0);
    phrases.push(word);
    if (sign !== '') phrases.push(word + sign);
    if (at + 2 < edges.length) phrases.push(text.slice(edges[at], edges[at + 3]));
    if (at + 4 < edges.length) phrases.push(text.slice(edges[at], edges[at + 5]));
    if (at === 0) phrases.push(`${text.slice(edges[0]).trimEnd()}\n`);
  }
  return phrases;
}

/** The offsets at which each word starts and ends, in turn. */
function wordEdges(text: string): number[] {
  return [...text.matchAll(/\w+/g)].flatMap(({ 0: word, index }) => [index, index + word.length]);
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
