import { lstat } from 'node:fs/promises';
import { filtersOf, touchedPaths } from './filters.ts';
import type { GitContext } from './git.ts';
import type { PathStatus } from './path-status.ts';
import { readBlobs } from './read-blobs.ts';
import type { Repository } from './repository.ts';
import { type FilteredFile, isStoredAsAnotherKind, matchesStoredForm } from './stored-forms.ts';

type Verdict = Pick<PathStatus, 'disk'>;

const MAX_STORED_BYTES = 32 * 1024 * 1024;

/** Corrects, by path, what `git status` says of filtered files when their filters are off. */
export async function judgeFilteredFiles(
  repository: Repository,
  context: GitContext,
  filters: string[],
  listed: PathStatus[],
): Promise<Map<string, Verdict>> {
  const verdicts = new Map<string, Verdict>();
  const changed = listed.filter(({ disk }) => disk === 'changed');
  const paths = changed.map(({ path }) => path);
  const filterOf = await filtersOf(context, filters, paths);
  const filtered = changed.filter(({ path }) => filterOf.has(path));
  const touched = filtered.some(isIndexed) ? await touchedPaths(repository, context) : new Set<string>();
  const isUntouched = (status: PathStatus): boolean => isIndexed(status) && !touched.has(status.path);
  for (const { path } of filtered.filter(isUntouched)) verdicts.set(path, { disk: 'same' });

  const doubtful = filtered.filter((status) => !isUntouched(status));
  const ids = doubtful.flatMap(({ index, head }) => (index ?? head)?.id ?? []);
  const blobs = await readBlobs(context, ids, MAX_STORED_BYTES);
  for (const status of doubtful) {
    const { path, index, head, diskMode } = status;
    const location = Buffer.concat([Buffer.from(`${context.cwd}/`), Buffer.from(path, 'latin1')]);
    const stats = await lstat(location).catch(() => undefined);
    // Links and submodules pass through no filter.
    if (!stats?.isFile()) continue;
    const id = (index ?? head)?.id;
    const stored = id ? { id, bytes: blobs.get(id) } : null;
    const file: FilteredFile = { path, location, size: stats.size, filter: filterOf.get(path) ?? '', stored };
    if (!isStoredAsAnotherKind(file)) continue;
    const isSame = isIndexed(status) && diskMode === index?.mode && (await matchesStoredForm(context, file));
    verdicts.set(path, { disk: isSame ? 'same' : 'withheld' });
  }
  return verdicts;
}

function isIndexed({ index, unmerged }: PathStatus): boolean {
  return index !== null && !unmerged;
}
