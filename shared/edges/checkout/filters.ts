import { copyFile, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { type GitContext, git, nulTerminated, records } from './git.ts';
import type { Repository } from './repository.ts';
import { withScratch } from './scratch-repository.ts';

/** The filter of each path that has one of `filters`. */
export async function filtersOf(context: GitContext, filters: string[], paths: string[]): Promise<Map<string, string>> {
  if (filters.length === 0 || paths.length === 0) return new Map();
  const answers = records(
    await git(context, ['check-attr', '-z', '--stdin', 'filter'], { input: nulTerminated(paths) }),
  );
  const pairs = paths.map((path, at): [string, string] => [path, answers[3 * at + 2] ?? '']);
  return new Map(pairs.filter(([, filter]) => filters.includes(filter)));
}

/**
 * The paths whose size, times or mode are not those in the index. `git status` also compares the content of a file
 * written in the same second as the index, as after any checkout, and with its filter off finds it changed.
 */
export function touchedPaths(repository: Repository, context: GitContext): Promise<Set<string>> {
  return withScratch(repository, async ({ dir }) => {
    const index = join(dir, 'index');
    const later = new Date(Date.now() + 60_000);
    await copyFile(repository.indexFile, index);
    await utimes(index, later, later);
    const env = { ...context.env, GIT_INDEX_FILE: index };
    const args = ['diff-files', '--name-only', '-z', '--ignore-submodules=all'];
    return new Set(records(await git({ ...context, env }, args)));
  });
}
