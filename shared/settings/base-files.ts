import type { FileDiff } from '../diff/file-diff.ts';

/** Both paths of a renamed file, else the one. */
export function pathsOf({ path, oldPath }: Pick<FileDiff, 'path' | 'oldPath'>): string[] {
  return oldPath === null ? [path] : [path, oldPath];
}

/** With its final slash; empty for the root. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The folders that hold a path, from the root down. */
export function foldersAbove(path: string): string[] {
  return ['', ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1))];
}

/** Where files of these names would govern the change: the root and every folder above a changed file. */
export function governingPaths(files: FileDiff[], names: readonly string[]): string[] {
  const folders = new Set(['', ...files.flatMap(pathsOf).flatMap(foldersAbove)]);
  return [...folders].sort().flatMap((folder) => names.map((name) => folder + name));
}
