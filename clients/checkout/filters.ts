import { copyFile, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { type GitContext, git, nulTerminated, records, tryGit } from './git.ts';
import type { Repository } from './repository.ts';
import { withScratch } from './scratch-repository.ts';

/** The clean filters that are set up. Each is a program, and some write to the repository, as Git LFS does. */
export async function listFilters(context: GitContext): Promise<string[]> {
  const { stdout } = await tryGit(context, [
    'config',
    '--name-only',
    '--get-regexp',
    '^filter\\..+\\.(clean|process)$',
  ]);
  return [...new Set(stdout.toString().match(/(?<=^filter\.).+(?=\.)/gm))];
}

export function withFiltersOff(context: GitContext, filters: string[]): GitContext {
  const off = ['clean=', 'process=', 'required=false'];
  return { ...context, config: filters.flatMap((filter) => off.map((setting) => `filter.${filter}.${setting}`)) };
}

/**
 * Of paths that look modified, those that only do because their filter is off. Git compares the content of a file
 * written in the same second as the index, as after any checkout; here its size and times decide.
 */
export async function untouchedFilteredPaths(
  repository: Repository,
  filters: string[],
  paths: string[],
): Promise<string[]> {
  if (filters.length === 0 || paths.length === 0) return [];
  const context = withFiltersOff(repository.context, filters);
  const answers = records(
    await git(context, ['check-attr', '-z', '--stdin', 'filter'], { input: nulTerminated(paths) }),
  );
  const filtered = paths.filter((_, at) => filters.includes(answers[3 * at + 2] ?? ''));
  if (filtered.length === 0) return [];
  return withScratch(repository, async ({ dir }) => {
    const index = join(dir, 'index');
    const later = new Date(Date.now() + 60_000);
    await copyFile(repository.indexFile, index);
    await utimes(index, later, later);
    const env = { ...context.env, GIT_INDEX_FILE: index };
    const args = ['diff-files', '--name-only', '-z', '--ignore-submodules=all'];
    const touched = new Set(records(await git({ ...context, env }, args)));
    return filtered.filter((path) => !touched.has(path));
  });
}
