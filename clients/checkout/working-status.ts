import { listFilters, untouchedFilteredPaths, withFiltersOff } from './filters.ts';
import { type GitContext, git, records } from './git.ts';
import type { Repository } from './repository.ts';

export interface Entry {
  mode: string;
  id: string;
}

/** A path that is not the same in HEAD, the index and the working tree. Null is a side that lacks it. */
export interface PathStatus {
  /** One character for each byte. */
  path: string;
  head: Entry | null;
  index: Entry | null;
  disk: 'same' | 'changed' | 'gone';
  staged: boolean;
  /** Its `head` and `index` are then our side of the conflict. */
  unmerged: boolean;
}

export interface WorkingStatus {
  /** Null before the first commit. */
  commit: string | null;
  paths: PathStatus[];
  /** Reads the working tree as the user's git does, but runs none of their filters. */
  context: GitContext;
}

export async function readWorkingStatus(repository: Repository, withUntracked: boolean): Promise<WorkingStatus> {
  const filters = await listFilters(repository.context);
  const context = withFiltersOff(repository.context, filters);
  const output = await git(context, [
    'status',
    '--porcelain=v2',
    '-z',
    '--branch',
    '--no-ahead-behind',
    '--no-renames',
    '--ignore-submodules=dirty',
    `--untracked-files=${withUntracked ? 'all' : 'no'}`,
  ]);
  let commit: string | null = null;
  const paths = new Map<string, PathStatus>();
  for (const record of records(output)) {
    commit ??= /^# branch\.oid ([0-9a-f]+)$/.exec(record)?.[1] ?? null;
    const status = parseRecord(record);
    if (!status) continue;
    // After `git rm --cached`, a path is listed as deleted and again as untracked.
    const tracked = paths.get(status.path);
    paths.set(status.path, tracked ? { ...tracked, disk: status.disk } : status);
  }
  const listed = [...paths.values()];
  const modified = listed.filter(({ index, disk, unmerged }) => index && disk === 'changed' && !unmerged);
  const untouched = new Set(
    await untouchedFilteredPaths(
      repository,
      filters,
      modified.map(({ path }) => path),
    ),
  );
  for (const status of modified) if (untouched.has(status.path)) status.disk = 'same';
  return { commit, paths: listed, context };
}

function parseRecord(record: string): PathStatus | undefined {
  const fields = record.split(' ');
  const entry = (modeAt: number, idAt: number): Entry | null => {
    const [mode = '', id = ''] = [fields[modeAt], fields[idAt]];
    return /^0+$/.test(id) ? null : { mode, id };
  };
  const disk = (modeAt: number): PathStatus['disk'] => (fields[modeAt] === '000000' ? 'gone' : 'changed');
  const [kind, [inIndex, onDisk] = ''] = fields;
  if (kind === '1') {
    return {
      path: fields.slice(8).join(' '),
      head: entry(3, 6),
      index: entry(4, 7),
      disk: onDisk === '.' ? 'same' : disk(5),
      staged: inIndex !== '.',
      unmerged: false,
    };
  }
  if (kind === 'u') {
    const ours = entry(4, 8);
    return { path: fields.slice(10).join(' '), head: ours, index: ours, disk: disk(6), staged: false, unmerged: true };
  }
  // An untracked folder is listed whole only if it is a repository of its own.
  if (kind !== '?' || record.endsWith('/')) return undefined;
  return { path: record.slice(2), head: null, index: null, disk: 'changed', staged: false, unmerged: false };
}
