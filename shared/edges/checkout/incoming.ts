// What a merge, cherry-pick, revert or rebase has put in the index by itself, which is not the author's work.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type GitContext, tryGit } from './git.ts';
import { mergeBase, resolveFirst } from './refs.ts';
import type { Repository } from './repository.ts';
import { withScratch } from './scratch-repository.ts';
import { pathsFrom } from './status-from.ts';
import type { WorkingStatus } from './working-status.ts';

/** Git is applying the difference between these commits to HEAD. */
interface Step {
  from: string;
  to: string;
}

/** The commits of a merge that is under way. */
export async function mergeHeads({ gitDir }: Repository): Promise<string[]> {
  const text = await readFile(join(gitDir, 'MERGE_HEAD'), 'utf8').catch(() => '');
  return text.match(/^[0-9a-f]{40,64}$/gm) ?? [];
}

/**
 * Gives `use` a status that starts from git's own result, conflict markers and all, as `git show --remerge-diff` does.
 * If that cannot be made, as with git before 2.38, the incoming code stays in the change.
 */
export async function withoutIncoming<T>(
  repository: Repository,
  status: WorkingStatus,
  use: (repository: Repository, status: WorkingStatus) => Promise<T>,
): Promise<T> {
  const { commit } = status;
  const steps = commit ? await stepsUnderWay(repository, commit) : [];
  if (!commit || steps.length === 0) return use(repository, status);
  return withScratch(repository, async ({ dir, reader }) => {
    // Git's AUTO_MERGE ref is no substitute: `git stash pop` overwrites it with the author's own work.
    let tree: string | undefined = commit;
    for (const step of steps) tree &&= await apply(reader, tree, step);
    if (!tree) return use(repository, status);
    // A file that is still in conflict is compared with our side, so that its markers show as added.
    const paths = (await pathsFrom(status, tree, reader)).map((path) =>
      path.unmerged ? { ...path, start: undefined } : path,
    );
    return use({ ...repository, moreObjects: join(dir, 'objects') }, { ...status, paths });
  });
}

async function stepsUnderWay(repository: Repository, head: string): Promise<Step[]> {
  const steps: Step[] = [];
  for (const to of await mergeHeads(repository)) {
    steps.push({ from: (await mergeBase(repository, head, to)) ?? head, to });
  }
  if (steps.length > 0) return steps;

  // REBASE_HEAD is also set at an `edit` stop, and can outlast the rebase. Only a conflict leaves a message waiting.
  const isRebasing = ['rebase-merge', 'MERGE_MSG'].every((name) => existsSync(join(repository.gitDir, name)));
  const names = ['CHERRY_PICK_HEAD', 'REVERT_HEAD', ...(isRebasing ? ['REBASE_HEAD'] : [])];
  // The file is asked for, since a branch or a tag can have such a name too.
  const picked = await resolveFirst(
    repository,
    names.filter((name) => existsSync(join(repository.gitDir, name))),
  );
  const parent = picked && (await resolveFirst(repository, [`${picked.id}^`]));
  if (!picked || !parent) return [];
  return [picked.name === 'REVERT_HEAD' ? { from: picked.id, to: parent.id } : { from: parent.id, to: picked.id }];
}

/** The merged tree. Both sides become children of `from`, since `merge-tree` takes no merge base before git 2.40. */
async function apply(scratch: GitContext, ours: string, { from, to }: Step): Promise<string | undefined> {
  const context = { ...scratch, config: ['user.name=Winnow', 'user.email=winnow@localhost'] };
  const firstLine = async (...args: string[]): Promise<string | undefined> =>
    /^[0-9a-f]{40,64}$/m.exec((await tryGit(context, args)).stdout.toString())?.[0];
  const root = await firstLine('commit-tree', '-m', 'base', `${from}^{tree}`);
  if (!root) return undefined;
  const [left, right] = await Promise.all([
    firstLine('commit-tree', '-m', 'ours', '-p', root, `${ours}^{tree}`),
    firstLine('commit-tree', '-m', 'theirs', '-p', root, `${to}^{tree}`),
  ]);
  return left && right && firstLine('merge-tree', '--write-tree', '--no-messages', left, right);
}
