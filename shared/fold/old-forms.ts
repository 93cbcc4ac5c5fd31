// What the code looked like wherever an edit was made, from the bare old text to its whole line.
import { nameOf } from '../settings/base-files.ts';
import { type Group, LEAST_FILES } from './census.ts';
import type { Edit } from './token-edits.ts';

interface Shape {
  /** A regular expression for one line. */
  source: string;
  /** A word that every match holds. */
  anchor: string;
  /** What the line above must be, if that matters. */
  above?: string;
}

export interface OldForm extends Shape {
  of: Group;
  /** How many instances had this form, and in how many files of which kinds. */
  edited: number;
  files: Set<string>;
  kinds: Set<string>;
}

const LEAST_EDITED = 5;
const MAX_FORMS = 2000;
const MAX_LINE_CHARS = 300;

export const kindOfFile = (path: string): string => nameOf(path).replace(/^.+\./, '.');

export function oldFormsOf(changes: Group[]): OldForm[] {
  return changes
    .filter(({ instances }) => instances.length >= LEAST_EDITED)
    .flatMap((of) => {
      const forms = new Map<string, OldForm>();
      for (const { edit, site } of of.instances) {
        for (const [key, shape] of new Map(shapesOf(edit).map((one) => [`${one.above}\n${one.source}`, one]))) {
          const form = forms.get(key) ?? { ...shape, of, edited: 0, files: new Set(), kinds: new Set() };
          forms.set(key, form);
          form.edited++;
          form.files.add(site.path);
          form.kinds.add(kindOfFile(site.path));
        }
      }
      return [...forms.values()].filter(({ edited, files }) => edited >= LEAST_EDITED && files.size >= LEAST_FILES);
    })
    .sort((a, b) => b.edited - a.edited)
    .slice(0, MAX_FORMS);
}

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+');
const longestWord = (text: string): string =>
  (text.match(/\w+/g) ?? []).reduce((best, word) => (word.length > best.length ? word : best), '');

function shapesOf({ before, after, origin }: Edit): Shape[] {
  if (!origin || origin.row.text.length > MAX_LINE_CHARS) return [];
  const { row, column, stringAt } = origin;
  const [old = ''] = before.split('\n');
  const [start, end] = [row.text.slice(0, column), row.text.slice(column + old.length)];
  const left = /\w*\W*$/.exec(start)?.[0].trimStart() ?? '';
  const right = /^\W*\w*/.exec(end)?.[0].trimEnd() ?? '';
  // The new form may hold the old one.
  const core = after.length > old.length ? `(?!${literal(after)})${literal(old)}(?<!${literal(after)})` : literal(old);
  const between = (from: string, to: string): Shape => {
    const whole = from + old + to;
    const [opens, closes] = [/^\w/.test(whole) ? '\\b' : '', /\w$/.test(whole) ? '\\b' : ''];
    return { source: opens + literal(from) + core + literal(to) + closes, anchor: longestWord(whole) };
  };

  const line = row.text.trim();
  const shapes: Shape[] = [{ source: `^\\s*${literal(line)}\\s*$`, anchor: longestWord(line) }];
  if (old.trim() !== '') {
    shapes.push(between('', ''), between(left, ''), between('', right), between(left, right));
    if (/\w/.test(row.above)) shapes.push({ ...between('', ''), above: row.above.trim() });
  } else if (stringAt >= 0) {
    shapes.push(...suffixShape(row.text, stringAt, column, core));
  } else if (before === '' && left && right) {
    shapes.push(between(left, right));
  }
  return shapes.filter(({ anchor }) => anchor.length > 1);
}

/** For text put at the end of a string, as in `from './a'`: how the string is introduced, and how it begins. */
function suffixShape(text: string, stringAt: number, column: number, core: string): Shape[] {
  const quote = text.charAt(stringAt);
  if (text[column] !== quote) return [];
  const introduction = /\w*\W*$/.exec(text.slice(0, stringAt))?.[0] ?? '';
  const [, lead = '', rest = ''] = /^(\W*)(.*)$/s.exec(text.slice(stringAt + 1, column)) ?? [];
  if (lead === '' || /\.\w*$/.test(rest)) return [];
  const body = rest === '' ? '' : `\\w[^${quote}]*(?<!\\.\\w+)`;
  const source = `\\b${literal(introduction + quote + lead)}${body}${core}${quote}`;
  return [{ source, anchor: longestWord(introduction) }];
}
