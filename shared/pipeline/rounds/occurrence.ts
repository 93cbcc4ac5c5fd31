// What a person sees when they judge an issue: its lines, their function, and the code that those lean on.

import { digest } from '../../core/base/hash.ts';
import { numberLines } from '../../core/diff/file-diff.ts';
import { type Block, indentOf, textOf } from '../../core/review/blocks.ts';
import type { Finding, Issue, Occurrence, Site } from '../../core/review/issue.ts';
import { hunkAt } from '../../core/review/position.ts';
import { MASK } from '../../core/secrets/secret.ts';
import type { HeadCode } from './head-code.ts';
import { relatedTo } from './related-code.ts';

type Place = Occurrence['places'][number];

/** Past this, the rest count as one, so that an occurrence stays small. */
const MAX_PLACES = 12;
const MAX_OTHER_FILES = 8;

export async function occurrenceOf(issue: Issue, key: string, code: HeadCode): Promise<Occurrence> {
  const sites = [issue, ...(issue.also ?? [])];
  const places = await Promise.all(sites.map((site) => placeOf(site, issue, code)));
  const rest = places.splice(MAX_PLACES);
  if (rest.length > 0) places.push({ path: issue.path, code: digest(rest), from: 0, to: 0 });
  const read = new Set(issue.anchor?.reads?.flatMap(({ paths = [] }) => paths));
  read.delete(issue.path);
  return { key, places, others: await relatedCode(issue, [...read].slice(0, MAX_OTHER_FILES), code) };
}

/** For each of those files, a digest of what the issue's function uses there and of its callers, or else of all of it. */
export async function relatedCode(issue: Issue, paths: string[], code: HeadCode): Promise<Occurrence['others']> {
  const own = await blocksAt(issue, code);
  return Promise.all(
    paths.map(async (path) => {
      const { blocks } = await code.file(path);
      const related = relatedTo(own, path, blocks);
      return { path, code: digest(related.length > 0 ? related : blocks.map(textOf)) };
    }),
  );
}

async function placeOf(site: Site, { category, check, sealed }: Finding, code: HeadCode): Promise<Place> {
  const { path, side, startLine, endLine } = site;
  const place = (parts: unknown, from = 0, to = 0): Place => ({
    path,
    code: digest([category, check, side, parts]),
    from,
    to,
  });
  // Whether a secret is real does not depend on the code around it.
  if (check === 'secret') return place(sealed ?? (await code.seal(path, startLine, endLine)));

  const { lines, blocks } = await code.file(path);
  const own = await blocksAt(site, code);
  const around = [own.map((block) => withCopies(block, blocks)), relatedTo(own, path, blocks)];
  if (side === 'old') return place([removedRun(site, code).lines, around]);

  const isMarked = ({ number }: { number: number }): boolean => number >= startLine && number <= endLine;
  const marked = lines.filter(isMarked).map(({ text }) => text.trim());
  const hidden = marked.some((text) => text.includes(MASK)) ? await code.seal(path, startLine, endLine) : null;
  const ownLines = own.flatMap((block) => block.lines);
  // Comments belong to no block.
  if (own.length === 0) return place([marked, hidden]);
  return place([around, hidden], ownLines.findIndex(isMarked), ownLines.findLastIndex(isMarked));
}

async function blocksAt(site: Site, code: HeadCode): Promise<Block[]> {
  const { blocks } = await code.file(site.path);
  if (site.side === 'new') {
    return blocks.filter(({ lines }) => lines.some(({ number }) => number >= site.startLine && number <= site.endLine));
  }
  // Indented lines were removed from the block above, and a decorator from the one below.
  const { lines, position } = removedRun(site, code);
  const block =
    indentOf(lines[0] ?? '') > 0
      ? blocks.findLast((entry) => entry.lines.some(({ number }) => number > 0 && number < position))
      : blocks.find((entry) => entry.lines.some(({ number }) => number >= position));
  return block ? [block] : [];
}

/** All the lines that were removed together with the site's, and the line of the head before which they stood. */
function removedRun(site: Site, code: HeadCode): { lines: string[]; position: number } {
  const hunk = hunkAt(site, code.hunks(site.path));
  const removed = (hunk ? numberLines(hunk) : []).filter(({ kind }) => kind === 'removed');
  const position = removed.find(({ oldLine }) => oldLine >= site.startLine)?.newLine ?? 0;
  const run = removed.filter(({ newLine, oldLine }) => newLine === position || isBetween(oldLine, site));
  return { lines: run.map(({ text }) => text), position };
}

const isBetween = (line: number, { startLine, endLine }: Site): boolean => line >= startLine && line <= endLine;

/** A second copy of a statement is another occurrence, and nothing but its rank tells it from the first. */
function withCopies(block: Block, blocks: Block[]): unknown {
  const text = textOf(block);
  const copies = blocks.filter((other) => other.lines.length === block.lines.length && textOf(other) === text);
  return [text, copies.indexOf(block), copies.length];
}
