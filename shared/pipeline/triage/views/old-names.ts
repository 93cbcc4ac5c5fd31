// Finds the lines of the head that still name a path which the change takes away.
import { posix } from 'node:path';
import type { FileDiff } from '../../../core/diff/file-diff.ts';
import { folderOf, nameOf } from '../../../core/diff/paths.ts';
import { isBuildOutput, isData, isDocumentation, isLockFile, isVendored } from '../../../core/settings/path-kinds.ts';
import { filesHolding, type MaskedTree } from '../../../core/snapshot/masked-tree.ts';

export interface Mention {
  path: string;
  code: string;
}

const MOST_FOR_A_FILE = 8;
const MOST_SEARCHED_TEXTS = 60;
const LONGEST_LINE = 1000;
const TOKEN = /[\w@$./:-]+/g;
const IMPORTS = /^\s*(?:import|from|(?:pub\s+)?mod|use|require\w*|#\s*include|source)\b/;
const HISTORY = /(?:^|\/)(?:CHANGE(?:LOG|S)|HISTORY|NEWS)[^/]*$/i;

/** As an import would name it: without its extension, and a folder's index as the folder. */
const moduleOf = (path: string): string => path.replace(/(?<=[^/])\.\w+$/, '').replace(/\/(?:index|__init__|mod)$/, '');
const lastTwo = (path: string): string => path.split('/').slice(-2).join('/');
const formerPath = ({ path, oldPath }: FileDiff): string => oldPath ?? path;

/** The ways to name each of these files that no longer lead to anything in the head. */
function lostNames(gone: FileDiff[], head: string[]): Record<'paths' | 'tails' | 'names', Map<string, FileDiff>> {
  const forms = (path: string): string[] => [path, moduleOf(path), folderOf(path).slice(0, -1)];
  const folders = head.flatMap((path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)));
  const paths = new Set([...head, ...head.map(moduleOf), ...folders]);
  const [tails, names] = [new Set([...paths].map(lastTwo)), new Set(head.map(nameOf))];
  const lost = (keysOf: (path: string) => string[], kept: Set<string>): Map<string, FileDiff> =>
    new Map(
      gone.flatMap((file) => keysOf(formerPath(file)).flatMap((key) => (key && !kept.has(key) ? [[key, file]] : []))),
    );
  return {
    paths: lost(forms, paths),
    tails: lost(
      (path) =>
        forms(path)
          .filter((form) => form.includes('/'))
          .map(lastTwo),
      tails,
    ),
    names: lost((path) => (/.\.\w+$/.test(nameOf(path)) ? [nameOf(path)] : []), names),
  };
}

/** @param gone Renamed and deleted files. Code comes before documentation. */
export async function findOldNames(gone: FileDiff[], tree: MaskedTree): Promise<Map<FileDiff, Mention[]>> {
  const found = new Map<FileDiff, Mention[]>();
  const head = await tree.snapshot.list();
  const headModules = new Set([...head, ...head.map(moduleOf)]);
  const lost = lostNames(gone, head);
  const moved = new Map(gone.flatMap((file) => (file.oldPath ? [[file.path, file]] : [])));

  const namedBy = (token: string, from: string, isImport: boolean): FileDiff | undefined => {
    const beside = posix.join(folderOf(from), token);
    if (/^\.\.?\//.test(token)) {
      if (headModules.has(beside) || (headModules.has(moduleOf(beside)) && !lost.paths.has(beside))) return undefined;
      // A moved file's own relative imports led somewhere from its old folder.
      const mover = moved.get(from);
      const before = mover && posix.join(folderOf(formerPath(mover)), token);
      const wasSound =
        before && [before, moduleOf(before)].some((name) => headModules.has(name) || lost.paths.has(name));
      return wasSound
        ? mover
        : [beside, moduleOf(beside), posix.normalize(token)].map((name) => lost.paths.get(name)).find(Boolean);
    }
    const segments = token.split(token.includes('/') ? '/' : /\.|::/).filter(Boolean);
    const pairs = segments.slice(1).map((segment, index) => `${segments[index]}/${segment}`);
    const byPair =
      token.includes('/') || isImport
        ? pairs.map((pair) => lost.tails.get(pair) ?? lost.tails.get(moduleOf(pair)))
        : [];
    const first = isImport ? segments[0] : undefined;
    const byImport = first && (lost.paths.get(folderOf(from) + first) ?? lost.paths.get(first));
    return byPair.find(Boolean) ?? lost.names.get(nameOf(token)) ?? (byImport || undefined);
  };

  const stems = new Set([...lost.paths.keys()].map((path) => nameOf(moduleOf(path))));
  const texts = stems.size > MOST_SEARCHED_TEXTS ? ['/', '.'] : [...stems];
  const isSearched = (path: string): boolean =>
    ![isVendored, isLockFile, isBuildOutput, isData].some((test) => test(path)) && !HISTORY.test(path);
  const paths = head.filter(isSearched).sort((a, b) => Number(isDocumentation(a)) - Number(isDocumentation(b)));
  const searches: [string[], string[]][] = [
    [paths.filter((path) => !moved.has(path)), texts],
    [paths.filter((path) => moved.has(path)), [...texts, './']],
  ];
  for (const [where, wanted] of searches) {
    for await (const { path, lines } of filesHolding(tree, where, wanted)) {
      for (const line of lines.filter(({ length }) => length <= LONGEST_LINE)) {
        const isImport = IMPORTS.test(line);
        const tokens = (line.match(TOKEN) ?? []).filter((token) => isImport || /[./]\w/.test(token));
        for (const file of new Set(
          tokens.flatMap((token) => namedBy(token.replace(/[.:]+$/, ''), path, isImport) ?? []),
        )) {
          const mentions = found.get(file) ?? [];
          if (mentions.length < MOST_FOR_A_FILE) found.set(file, [...mentions, { path, code: line.trim() }]);
        }
      }
    }
  }
  return found;
}
