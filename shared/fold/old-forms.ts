import { nameOf } from '../settings/base-files.ts';
import { isTest } from '../triage/paths.ts';
import { type Group, LEAST_FILES } from './census.ts';
import { literal, type Outline, outlinesOf, shapeOf, surroundingsOf, wordAfter, wordBefore } from './shapes.ts';

/** A form of code that an edit was often made to. */
export interface OldForm {
  of: Group;
  /** For one line. */
  pattern: RegExp;
  /** A word that every match holds. */
  anchor: string;
  /** What the line above must be, if that matters. */
  above: string | undefined;
  /** Many codemods leave comments alone, so comments and code are counted apart. */
  inComment: boolean;
  /** Whether it is the old text alone, wherever it stands in a line. */
  isBare: boolean;
  /** How many instances had this form. */
  edited: number;
  /** The kinds of file in which they lay. */
  kinds: Set<string>;
}

interface Tally {
  outline: Outline;
  old: string;
  inComment: boolean;
  paths: string[];
}

const LEAST_EDITED = 5;
const MAX_FORMS = 2000;
/** Neighbours are a closed set if at most this share of the instances has one that no other has. */
const NOVELTY = 0.02;
const MAX_NEIGHBOURS = 100;

export const kindOfFile = (path: string): string => nameOf(path).replace(/^.+\./, '.') + (isTest(path) ? ' test' : '');
export const isComment = (line: string): boolean => /^\s*(?:\/[/*]|\*(?:\s|$)|#\s|<!--)/.test(line);

/** Best attested first. */
export function oldFormsOf(changes: Group[]): OldForm[] {
  return changes
    .filter(({ instances }) => instances.length >= LEAST_EDITED)
    .flatMap(formsOf)
    .sort((a, b) => b.edited - a.edited)
    .slice(0, MAX_FORMS);
}

function formsOf(of: Group): OldForm[] {
  const tallies = new Map<string, Tally>();
  const [starts, ends]: [string[], string[]] = [[], []];
  for (const { edit, site } of of.instances) {
    const around = surroundingsOf(edit);
    if (!around) continue;
    starts.push(around.start);
    ends.push(around.end);
    const inComment = isComment(around.start + around.old + around.end);
    for (const outline of outlinesOf(edit, around)) {
      const key = [inComment, outline.kind, outline.lead, around.old, outline.tail, outline.above].join('\n');
      const tally = tallies.get(key) ?? { outline, old: around.old, inComment, paths: [] };
      tallies.set(key, tally);
      tally.paths.push(site.path);
    }
  }

  const [left, right] = [usualBefore(starts), usualAfter(ends)];
  return [...tallies.values()].flatMap(({ outline, old, inComment, paths }) => {
    if (paths.length < LEAST_EDITED || new Set(paths).size < LEAST_FILES) return [];
    const shape = shapeOf(outline, old, of.after);
    const isNear = outline.kind === 'near';
    const source = [
      shape.lead,
      isNear && !outline.lead ? left : '',
      shape.old,
      isNear && !outline.tail ? right : '',
      shape.tail,
    ].join('');
    const { anchor, above } = shape;
    const isBare = isNear && !outline.lead && !outline.tail && above === undefined;
    const kinds = new Set(paths.map(kindOfFile));
    return anchor.length > 1
      ? { of, pattern: new RegExp(source), anchor, above, inComment, isBare, edited: paths.length, kinds }
      : [];
  });
}

// If `javax` was edited before the same few words throughout, then `javax.net` is something else and was not missed.
function usualBefore(starts: string[]): string {
  const words = closedSet(starts.map(wordBefore))?.map((text) => (/^\w/.test(text) ? '\\b' : '^\\s*') + literal(text));
  if (words) return `(?<=${words.join('|')})`;
  const signs = closedSet(starts.map((start) => signPattern(start.trimEnd().slice(-1), '^')));
  return signs ? `(?<=(?:${signs.join('|')})\\s*)` : '';
}

function usualAfter(ends: string[]): string {
  const words = closedSet(ends.map(wordAfter))?.map((text) => literal(text) + (/\w$/.test(text) ? '\\b' : '\\s*$'));
  if (words) return `(?=${words.join('|')})`;
  const signs = closedSet(ends.map((end) => signPattern(end.trimStart().charAt(0), '$')));
  return signs ? `(?=\\s*(?:${signs.join('|')}))` : '';
}

function signPattern(char: string, edge: string): string {
  if (char === '') return edge;
  return /\w/.test(char) ? '\\w' : literal(char);
}

/** The distinct values, unless a further instance might well bring a new one. */
function closedSet(values: string[]): string[] | undefined {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const singles = [...counts.values()].filter((count) => count === 1).length;
  return singles <= NOVELTY * values.length && counts.size <= MAX_NEIGHBOURS ? [...counts.keys()] : undefined;
}
