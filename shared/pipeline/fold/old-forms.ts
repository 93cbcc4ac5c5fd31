import { nameOf } from '../../core/diff/paths.ts';
import { isTest } from '../../core/settings/path-kinds.ts';
import { LEAST_FILES } from './census.ts';
import { literal, type Outline, outlinesOf, shapeOf, surroundingsOf, wordAfter, wordBefore } from './shapes.ts';
import type { Group } from './sites.ts';

/** What code looked like before a repeated edit. A line of the head that still looks so may have been missed. */
export interface OldForm {
  of: Group;
  /** Matches a line that still has this form. */
  pattern: RegExp;
  /** Texts that every matching line holds. Testing for these first spares running thousands of patterns on a line. */
  parts: string[];
  /**
   * The word for which files are scanned. `signs` is the punctuation after it, which narrows the scan: after a
   * migration, `types'` is far rarer than `types`.
   */
  anchor: string;
  signs: string;
  /** What the line above must be, if that matters. */
  above: string | undefined;
  /** Many codemods leave comments alone, so comments and code are counted apart. */
  inComment: boolean;
  /** Whether it is the old text alone, wherever it stands in a line. */
  isBare: boolean;
  /** How many instances had this form. */
  edited: number;
  /** If more lines than this still have the form, they are taken to be left on purpose. */
  mostLeft: number;
  /** The kinds of file in which the edit was made. Only these are searched. */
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
const EDITS_PER_LEFTOVER = 5;
const MAX_LEFT = 20;
/** A lone word is weaker evidence than a form, so it is reported only if it was edited this often for each use left. */
const EDITS_PER_SURVIVOR = 20;
const MAX_SURVIVORS = 6;
/** The words beside an edit count as a fixed set if at most this share of them are met only once. */
const NOVELTY = 0.02;
const MAX_NEIGHBOURS = 100;
const LAST_WORD = /^.*\b(\w{2,})(\W*)/;

export const kindOfFile = (path: string): string => nameOf(path).replace(/^.+\./, '.') + (isTest(path) ? ' test' : '');
export const isComment = (line: string): boolean => /^\s*(?:\/[/*]|\*(?:\s|$)|#\s|<!--)/.test(line);

/** The forms that were edited most often come first. */
export function oldFormsOf(changes: Group[]): OldForm[] {
  return changes
    .filter(({ instances }) => instances.length >= LEAST_EDITED)
    .flatMap(formsOf)
    .sort((a, b) => b.edited - a.edited)
    .slice(0, MAX_FORMS)
    .concat(changes.flatMap(vanishingWord));
}

/** A name that the change all but removes from the code, whatever stands beside the few that are left. */
function vanishingWord(of: Group): OldForm[] {
  const anchor = /^[A-Za-z_]\w{2,}(?=\.?$)/.exec(of.before.trim())?.[0];
  const inCode = of.instances.flatMap(({ edit, site }) => {
    const around = anchor && surroundingsOf(edit);
    return around && !isComment(around.start + around.old + around.end) ? [{ ...around, path: site.path }] : [];
  });
  const mostLeft = Math.min(MAX_SURVIVORS, Math.floor(inCode.length / EDITS_PER_SURVIVOR));
  if (!anchor || mostLeft === 0 || of.after.includes(anchor)) return [];
  const isQualifier = inCode.filter(({ old, end }) => `${old}${end}`.includes(`${anchor}.`)).length > inCode.length / 2;
  const extensions = new Set(inCode.map(({ path }) => kindOfFile(path).replace(/ test$/, '')));
  const kinds = new Set([...extensions].flatMap((extension) => [extension, `${extension} test`]));
  // Imports are skipped: another package under the same root, such as `javax.net`, is left on purpose.
  const pattern = new RegExp(`^(?!\\s*(?:import|from|use|using)\\b).*\\b${anchor}${isQualifier ? '\\.\\w' : '\\b'}`);
  return [
    {
      of,
      pattern,
      parts: [],
      anchor,
      signs: '',
      above: undefined,
      inComment: false,
      isBare: false,
      edited: inCode.length,
      mostLeft,
      kinds,
    },
  ];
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
      const key = `${inComment}${outline.kind}\n${outline.lead}\n${around.old}\n${outline.tail}\n${outline.above ?? ''}`;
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
    const { parts, above } = shape;
    const [, anchor, signs = ''] = parts.map((part) => LAST_WORD.exec(part)).find(Boolean) ?? [];
    const isBare = isNear && !outline.lead && !outline.tail && above === undefined;
    const kinds = new Set(paths.map(kindOfFile));
    const mostLeft = Math.min(MAX_LEFT, paths.length / EDITS_PER_LEFTOVER);
    return anchor
      ? {
          of,
          pattern: new RegExp(source),
          parts,
          anchor,
          signs,
          above,
          inComment,
          isBare,
          edited: paths.length,
          mostLeft,
          kinds,
        }
      : [];
  });
}

// This and `usualAfter` limit a form to the neighbours with which it was edited. If `javax` was edited only before
// `.ws` and `.servlet`, then `javax.net` is something else and was not missed.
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

/** The distinct values, or undefined if they vary so much that one more instance might well bring a new one. */
function closedSet(values: string[]): string[] | undefined {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const singles = [...counts.values()].filter((count) => count === 1).length;
  return singles <= NOVELTY * values.length && counts.size <= MAX_NEIGHBOURS ? [...counts.keys()] : undefined;
}
