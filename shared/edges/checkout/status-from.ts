import { type GitContext, git, records } from './git.ts';
import type { PathStatus } from './path-status.ts';
import { entryOf, type WorkingStatus } from './working-status.ts';

/** The status for a comparison that starts at another commit, so that what was committed since is part of it. */
export async function statusFrom(status: WorkingStatus, from: string): Promise<WorkingStatus> {
  return from === status.commit ? status : { ...status, from, paths: await pathsFrom(status, from, status.context) };
}

/** The status's paths, joined by those in which `tree` differs from HEAD. */
export async function pathsFrom(status: WorkingStatus, tree: string, context: GitContext): Promise<PathStatus[]> {
  const options = ['-r', '-z', '--no-renames', '--ignore-submodules=none'];
  const fields = records(await git(context, ['diff-tree', ...options, tree, status.commit ?? 'HEAD']));
  const paths = new Map(status.paths.map((entry) => [entry.path, entry]));
  for (let at = 0; at < fields.length; at += 2) {
    const [oldMode = '', newMode = '', oldId = '', newId = ''] = (fields[at] ?? '').slice(1).split(' ');
    const path = fields[at + 1] ?? '';
    const head = entryOf(newMode, newId);
    const clean: PathStatus = {
      path,
      head,
      index: head,
      disk: 'same',
      diskMode: newMode,
      staged: false,
      unmerged: false,
    };
    paths.set(path, { ...(paths.get(path) ?? clean), start: entryOf(oldMode, oldId) });
  }
  return [...paths.values()];
}
