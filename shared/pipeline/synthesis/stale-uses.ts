import { numberLines } from '../../core/diff/file-diff.ts';
import { isDocumentation, isVendored } from '../../core/settings/path-kinds.ts';
import { filesHolding, showLine } from '../../core/snapshot/masked-tree.ts';
import type { ToolSources } from '../reviewer/tools.ts';

/** A line that names something changed, and that the change left alone. With no line number, a rebase keeps it equal. */
export interface StaleUse {
  name: string;
  path: string;
  code: string;
}

const MAX_NAMES = 16;
const USES_OF_A_NAME = 6;
const USES_IN_A_FILE = 2;
const MAX_CODE_CHARS = 160;
const NO_USE = /^\s*(?:\/\/|\/?\*|#\s)/;
/** An import breaks only if the name is gone, and the calls below it show that too. */
const IMPORT = /^\s*(?:import|from|use|using)\b/;

function wholeName(name: string): RegExp {
  const escaped = name.replace(/[^\w\s]/g, '\\$&');
  return new RegExp(`${/^\w/.test(name) ? '(?<![\\w$])' : ''}${escaped}${/\w$/.test(name) ? '(?![\\w$])' : ''}`);
}

/** Each name's first use comes before any name's second, so that a cut list still covers them all. */
export async function findStaleUses(changedNames: string[], sources: ToolSources): Promise<StaleUse[]> {
  const names = changedNames.filter((name) => name.length >= 3 && name.length <= 100).slice(0, MAX_NAMES);
  const snapshot = names.length > 0 ? await sources.snapshot() : undefined;
  if (!snapshot) return [];
  const [diffs, renames] = await Promise.all([sources.diffs(), sources.renames()]);
  const searches = names.map((name) => ({ name, pattern: wholeName(name), uses: [] as StaleUse[] }));
  const paths = (await snapshot.list()).filter((path) => !isDocumentation(path) && !isVendored(path));

  for await (const { path, lines } of filesHolding({ snapshot, renames }, paths, names)) {
    const added = new Set(
      (diffs.get(path) ?? []).flatMap(numberLines).flatMap(({ kind, newLine }) => (kind === 'added' ? newLine : [])),
    );
    for (const { name, pattern, uses } of searches) {
      const hits = lines.filter((line, index) => !added.has(index + 1) && pattern.test(line) && !NO_USE.test(line));
      const telling = hits.some((line) => !IMPORT.test(line)) ? hits.filter((line) => !IMPORT.test(line)) : hits;
      const shown = telling.slice(0, Math.min(USES_IN_A_FILE, USES_OF_A_NAME - uses.length));
      uses.push(...shown.map((line) => ({ name, path, code: showLine(line.trim()).slice(0, MAX_CODE_CHARS) })));
    }
    if (searches.every(({ uses }) => uses.length === USES_OF_A_NAME)) break;
  }
  return Array.from({ length: USES_OF_A_NAME }, (_, rank) => searches.flatMap(({ uses }) => uses[rank] ?? [])).flat();
}
