import { WinnowError } from '../../shared/errors.ts';
import { git, records, tryGit } from './git.ts';
import { entryOf, type PathStatus, type WorkingStatus } from './working-status.ts';

/** The status as it would be after `git reset --soft`, so that what was committed since is part of the change. */
export async function statusSince(status: WorkingStatus, since: string): Promise<WorkingStatus> {
  const { commit, context } = status;
  if (commit === since || commit === null) return status;
  const mergeBase = /^[0-9a-f]+$/.test(since) ? await tryGit(context, ['merge-base', since, commit]) : undefined;
  if (!mergeBase?.ok) {
    throw new WinnowError(
      'unknown_ref',
      `This checkout no longer has the commit that the review began from. Run winnow review instead.`,
    );
  }
  const base = mergeBase.stdout.toString().trim();
  const fields = [...records(await git(context, ['diff-tree', '-r', '-z', '--no-renames', base, commit]))];
  const paths = new Map(status.paths.map((entry) => [entry.path, entry]));
  for (let at = 0; at < fields.length; at += 2) {
    const [oldMode = '', newMode = '', oldId = '', newId = ''] = (fields[at] ?? '').slice(1).split(' ');
    const path = fields[at + 1] ?? '';
    const clean: Omit<PathStatus, 'head' | 'staged'> = {
      path,
      index: entryOf(newMode, newId),
      disk: 'same',
      diskMode: newMode,
      unmerged: false,
    };
    paths.set(path, { ...(paths.get(path) ?? clean), head: entryOf(oldMode, oldId), staged: true });
  }
  return { commit: base, paths: [...paths.values()], context };
}
