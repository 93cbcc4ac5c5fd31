import { judgeFilteredFiles } from './filtered-files.ts';
import { type GitContext, git, records } from './git.ts';
import type { Entry, PathStatus } from './path-status.ts';
import { withProgramsOff } from './programs.ts';
import type { Repository } from './repository.ts';
import { holdsData } from './untracked-data.ts';

export interface WorkingStatus {
  /** Null before the first commit. */
  commit: string | null;
  /** Set if the comparison starts from this commit, and not from HEAD. */
  from?: string;
  paths: PathStatus[];
  /** Reads the working tree as the user's git does, but runs none of their filters. */
  context: GitContext;
}

export async function readWorkingStatus(repository: Repository): Promise<WorkingStatus> {
  const { context, filters } = await withProgramsOff(repository.context);
  const output = await git(context, [
    'status',
    '--porcelain=v2',
    '-z',
    '--branch',
    '--no-ahead-behind',
    '--no-renames',
    '--ignore-submodules=dirty',
    '--untracked-files=all',
  ]);
  let commit: string | null = null;
  const paths = new Map<string, PathStatus>();
  for (const record of records(output)) {
    commit ??= /^# branch\.oid ([0-9a-f]+)$/.exec(record)?.[1] ?? null;
    const status = parseRecord(record);
    if (!status) continue;
    // After `git rm --cached`, a path is listed as deleted and again as untracked.
    const tracked = paths.get(status.path);
    paths.set(status.path, tracked ? { ...tracked, disk: status.disk, diskMode: status.diskMode } : status);
  }
  const listed = [...paths.values()];
  const verdicts = await judgeFilteredFiles(repository, context, filters, listed);
  const judged: PathStatus[] = [];
  for (const status of listed) {
    const isData = status.diskMode === null && (await holdsData(context.cwd, status.path));
    judged.push({ ...status, ...verdicts.get(status.path), ...(isData && { disk: 'withheld', isData }) });
  }
  return { commit, paths: judged, context };
}

export function isUntracked({ diskMode, staged }: PathStatus): boolean {
  return diskMode === null && !staged;
}

/** Whether the index differs from where the comparison starts. */
export function isAhead({ start, index, staged }: PathStatus): boolean {
  return start === undefined ? staged : start?.id !== index?.id || start?.mode !== index?.mode;
}

export function entryOf(mode: string, id: string): Entry | null {
  return /^0+$/.test(id) ? null : { mode, id };
}

function parseRecord(record: string): PathStatus | undefined {
  const fields = record.split(' ');
  const entry = (modeAt: number, idAt: number): Entry | null => entryOf(fields[modeAt] ?? '', fields[idAt] ?? '');
  const disk = (modeAt: number): PathStatus['disk'] => (fields[modeAt] === '000000' ? 'gone' : 'changed');
  const [kind, [inIndex, onDisk] = ''] = fields;
  if (kind === '1') {
    return {
      path: fields.slice(8).join(' '),
      head: entry(3, 6),
      index: entry(4, 7),
      disk: onDisk === '.' ? 'same' : disk(5),
      diskMode: fields[5] ?? null,
      staged: inIndex !== '.',
      unmerged: false,
    };
  }
  if (kind === 'u') {
    const ours = entry(4, 8);
    return {
      path: fields.slice(10).join(' '),
      head: ours,
      index: ours,
      disk: disk(6),
      diskMode: fields[6] ?? null,
      staged: false,
      unmerged: true,
    };
  }
  // An untracked folder is listed whole, with a final slash, only if it is a repository or a worktree of its own.
  if (kind !== '?' || record.endsWith('/')) return undefined;
  const path = record.slice(2);
  return { path, head: null, index: null, disk: 'changed', diskMode: null, staged: false, unmerged: false };
}
