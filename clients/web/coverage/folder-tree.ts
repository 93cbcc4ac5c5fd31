import { groupBy } from '../../../shared/core/base/group-by.ts';
import { count } from '../../../shared/core/base/text.ts';
import { DISPOSITIONS, type Disposition, type FileEntry } from '../../../shared/core/review/result.ts';

/** A file, a folder, or a group of entries that are too small to draw on their own. */
export interface Entry {
  name: string;
  kind: 'file' | 'folder' | 'group';
  files: FileEntry[];
  weight: number;
  /** How much of its files' paths is already spelled out. */
  depth: number;
}

const SMALLEST_SHARE = 0.008;
const MOST_GROUPS = 12;

/** A binary file or a rename has no lines, and still needs a place. */
function weightOf({ additions, deletions }: FileEntry): number {
  return Math.max(1, additions + deletions);
}

function sharedFolderLength(files: FileEntry[]): number {
  const upToSlash = (text: string): string => text.slice(0, text.lastIndexOf('/') + 1);
  let shared = upToSlash(files[0]?.path ?? '');
  for (const { path } of files) while (!path.startsWith(shared)) shared = upToSlash(shared.slice(0, -1));
  return shared.length;
}

function entryOf(kind: Entry['kind'], name: string, files: FileEntry[], depth: number): Entry {
  return { kind, name, files, depth, weight: files.reduce((sum, file) => sum + weightOf(file), 0) };
}

/** A chain of folders with nothing else in them is one step. */
function folderOf(files: FileEntry[], from: number): Entry {
  const depth = sharedFolderLength(files);
  return entryOf('folder', files[0]?.path.slice(from, depth) ?? '', files, depth);
}

export function rootOf(files: FileEntry[]): Entry {
  return folderOf(files, 0);
}

function directChildren({ files, depth }: Entry): Entry[] {
  const byName = groupBy(files, ({ path }) => path.slice(depth, path.indexOf('/', depth) + 1 || undefined));
  return [...byName].map(([name, inside]) =>
    name.endsWith('/') ? folderOf(inside, depth) : entryOf('file', name, inside, depth),
  );
}

function groupsOf(small: Entry[], parent: Entry): Entry[] {
  const share = small.reduce((sum, { weight }) => sum + weight, 0) / parent.weight;
  const size = Math.ceil(small.length / Math.max(1, Math.floor(share * MOST_GROUPS)));
  const sorted = small.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return Array.from({ length: Math.ceil(sorted.length / size) }, (_, index) => {
    const members = sorted.slice(index * size, (index + 1) * size);
    const [first] = members;
    if (first && members.length === 1) return first;
    const files = members.flatMap((member) => member.files);
    const name = size === small.length ? count(size, 'other') : `${first?.name} … ${members.at(-1)?.name}`;
    return entryOf('group', name, files, parent.depth);
  });
}

/** One level only, and never more than fits a picture, however many files there are. Largest first. */
export function childrenOf(parent: Entry): Entry[] {
  const children = directChildren(parent);
  const isSmall = ({ weight }: Entry): boolean => weight < parent.weight * SMALLEST_SHARE;
  const small = children.filter(isSmall);
  const groups = small.length > 0 ? groupsOf(small, parent) : [];
  return [...children.filter((child) => !isSmall(child)), ...groups].sort((a, b) => b.weight - a.weight);
}

export interface Share {
  disposition: Disposition;
  files: number;
  lines: number;
  weight: number;
}

export function sharesOf(files: FileEntry[]): Share[] {
  const shares = new Map(
    DISPOSITIONS.map((disposition) => [disposition, { disposition, files: 0, lines: 0, weight: 0 }]),
  );
  for (const file of files) {
    const share = shares.get(file.disposition);
    if (!share) continue;
    share.files++;
    share.lines += file.additions + file.deletions;
    share.weight += weightOf(file);
  }
  return [...shares.values()].filter((share) => share.files > 0);
}
