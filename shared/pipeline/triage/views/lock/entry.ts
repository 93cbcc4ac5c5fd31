// What every format of lock file is read into. Whatever a reader does not name goes into `fields`, and is compared too.
import { z } from 'zod';

export interface Entry {
  /** The name that it is installed under. */
  name: string;
  version: string;
  line: number;
  /** The package behind an alias. */
  realName?: string;
  /** Where it comes from, in a form that a routine upgrade leaves alone. Empty for the default registry. */
  source: string;
  /** Set if packages ordinarily come from such a source, each from its own. */
  isUsualSource?: boolean;
  /** All that is downloaded for it. */
  addresses: string[];
  integrity: string[];
  /** The version, or other target, that each of its dependencies is locked to. */
  edges: Pair[];
  fields: Pair[];
  /** The specifiers that are locked to it, where the format lists them. */
  specifiers?: string[];
  /** Set for the project's own packages and the file's settings, which no version number vouches for. */
  isOwn?: boolean;
  /** Set if it installs nothing, so that its coming and going is only counted. */
  isQuiet?: boolean;
  /** The package that its address names, if that is another. */
  mismatch?: { named: string; address: string; isCertain: boolean };
}

export type Pair = [key: string, value: string];

/** @throws If the text is not in that format. */
export type Reader = (text: string) => Promise<Entry[]>;

export const Table = z.record(z.string(), z.unknown());
export const Names = z.record(z.string(), z.string());

export function entryOf(given: Pick<Entry, 'name' | 'line'> & Partial<Entry>): Entry {
  return { version: '', source: '', addresses: [], integrity: [], edges: [], fields: [], ...given };
}

export function settingsOf(settings: unknown, line = 1): Entry {
  return entryOf({ name: 'the lock file', line, isOwn: true, isQuiet: true, fields: flatten(settings) });
}

/** Every value under its dotted path. The items of a list share one, so that an insertion shifts nothing. */
export function flatten(value: unknown, path = ''): Pair[] {
  if (value === undefined) return [];
  if (Array.isArray(value)) {
    return value.map((item): Pair => [path, typeof item === 'string' ? item : JSON.stringify(item)]);
  }
  if (value === null || typeof value !== 'object' || value instanceof Date) return [[path, String(value)]];
  return Object.entries(value).flatMap(([key, inner]) => flatten(inner, path ? `${path}.${key}` : key));
}

export const present = (...values: Array<string | null | undefined>): string[] =>
  values.flatMap((value) => value || []);
