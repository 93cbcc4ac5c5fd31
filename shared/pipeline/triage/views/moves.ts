// What a change does to files apart from their lines: moves, modes, and files with no lines that come or go.

import { groupBy } from '../../../core/base/group-by.ts';
import { clip, grouped } from '../../../core/base/text.ts';
import type { FileDiff } from '../../../core/diff/file-diff.ts';
import { folderOf, nameOf, pathsOf } from '../../../core/diff/paths.ts';
import { actsByPlace } from '../../../core/settings/path-kinds.ts';
import type { MaskedTree } from '../../../core/snapshot/masked-tree.ts';
import { findOldNames, type Mention } from './old-names.ts';

/** Sentences about these files, shown under the first of them. */
export interface Telling {
  files: FileDiff[];
  lines: string[];
}

const LEAST_IN_A_GROUP = 4;
const MOST_TOLD_APART = 30;
const LINES_IN_A_LIST = 100;
const MOST_MENTIONS = 20;
const MOST_LEFT_BEHIND = 5;

/**
 * @param lineless Files of which a model would otherwise see nothing.
 * @param others Files whose lines are shown. One is told of only if something still names its old path.
 */
export async function tellOfMoves(
  lineless: FileDiff[],
  others: FileDiff[],
  tree: MaskedTree | undefined,
): Promise<Telling[]> {
  const gone = [...lineless, ...others].filter(({ status }) => status === 'renamed' || status === 'deleted');
  const mentions = tree && gone.length > 0 ? await findOldNames(gone, tree) : new Map<FileDiff, Mention[]>();
  const told = [...lineless, ...others.filter((other) => mentions.has(other))];
  const groups = groupBy(told, (file) => (pathsOf(file).some(actsByPlace) ? file.path : patternOf(file)));
  const head = [...groups.values()].some(isGroup) ? ((await tree?.snapshot.list()) ?? []) : [];
  const stillNamed = (files: FileDiff[]): string[] =>
    files
      .flatMap((file) => mentions.get(file) ?? [])
      .slice(0, MOST_MENTIONS)
      .map(({ path, code }) => `may no longer resolve, in ${path}: ${clip(code, 200)}`);

  const together = [...groups]
    .filter(([, files]) => isGroup(files))
    .map(([pattern, files]) => ({
      files,
      lines: [
        `${grouped(files.length)} files ${pattern}, such as: ${describe(files[0] as FileDiff)}`,
        ...leftBehind(files, head),
        ...stillNamed(files),
      ],
    }));
  const singles = [...groups.values()].filter((files) => !isGroup(files)).flat();
  const apart = singles.map((file) => ({ files: [file], lines: [describe(file), ...stillNamed([file])] }));
  return [...together, ...(apart.length > MOST_TOLD_APART ? inLists(apart) : apart)];
}

const isGroup = (files: FileDiff[]): boolean => files.length >= LEAST_IN_A_GROUP;

function modeChange({ oldMode, newMode }: FileDiff): string {
  return oldMode && newMode && oldMode !== newMode ? `mode changes from ${oldMode} to ${newMode}` : '';
}

function describe(file: FileDiff): string {
  const { path, oldPath, status } = file;
  const what = {
    renamed: `moved from ${oldPath}`,
    copied: `copied from ${oldPath}`,
    deleted: 'deleted',
    added: 'added, and empty',
    modified: '',
  };
  return `${path}: ${[what[status], modeChange(file)].filter(Boolean).join(', and its ')}`;
}

/** The same words for all the files to which the same thing happened. */
function patternOf(file: FileDiff): string {
  const { path, oldPath, status } = file;
  if (oldPath === null)
    return status === 'modified' ? `whose ${modeChange(file)}` : `are ${status} in ${folderOf(path) || './'}`;
  const [from, to] = foldersOf(file);
  const stem = (name: string): string => nameOf(name).replace(/\.\w+$/, '');
  const renamed =
    nameOf(oldPath) === nameOf(path)
      ? ''
      : stem(oldPath) === stem(path)
        ? `from *${nameOf(oldPath).slice(stem(path).length)} to *${nameOf(path).slice(stem(path).length)}`
        : `to ${path}`;
  return [`are ${status}`, from !== to && `from ${from || './'} to ${to || './'}`, renamed, modeChange(file)]
    .filter(Boolean)
    .join(' ');
}

/** The folders that a file moved between, without the subfolders that came along. */
function foldersOf({ path, oldPath }: FileDiff): [from: string, to: string] {
  const [from, to] = [folderOf(oldPath ?? path).split('/'), folderOf(path).split('/')];
  for (const parts of [from, to]) parts.pop();
  while (from.length > 0 && from.at(-1) === to.at(-1)) for (const parts of [from, to]) parts.pop();
  return [from, to].map((parts) => parts.map((part) => `${part}/`).join('')) as [string, string];
}

function leftBehind([first]: FileDiff[], head: string[]): string[] {
  const [from, to] = first?.status === 'renamed' ? foldersOf(first) : ['', ''];
  const left = from
    ? head.filter((path) => path.startsWith(from) && !(to.startsWith(from) && path.startsWith(to)))
    : [];
  return left.length > 0
    ? [`${grouped(left.length)} stay in ${from}, such as ${left.slice(0, MOST_LEFT_BEHIND).join(', ')}`]
    : [];
}

function inLists(tellings: Telling[]): Telling[] {
  const lists: Telling[] = [];
  for (const { files, lines } of tellings) {
    const open = lists.at(-1);
    if (!open || open.lines.length >= LINES_IN_A_LIST) lists.push({ files: [...files], lines: [...lines] });
    else Object.assign(open, { files: [...open.files, ...files], lines: [...open.lines, ...lines] });
  }
  return lists;
}
