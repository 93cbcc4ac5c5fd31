import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Case {
  id: string;
  kind: string;
  /** The clone, bare or not. */
  dir: string;
  base: string;
  head: string;
}

/** @param selectors Ids or kinds; none selects every case. */
export function loadCases(clones: string, selectors: string[]): Case[] {
  const rows = readFileSync('bench/cases.tsv', 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((row) => row.split('\t'));
  const unknown = selectors.find((selector) => !rows.some(([id, kind]) => selector === id || selector === kind));
  if (unknown) throw new Error(`bench/cases.tsv has no case or kind "${unknown}".`);
  return rows
    .filter(([id, kind]) => selectors.length === 0 || selectors.includes(id) || selectors.includes(kind))
    .map(([id, kind, repository, base, head]) => {
      const dir = join(clones, repository);
      if (!existsSync(dir)) throw new Error(`${id} needs a clone of ${repository} at ${dir}.`);
      return { id, kind, dir, base, head };
    });
}
