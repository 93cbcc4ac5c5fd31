import { WinnowError } from '../../core/base/errors.ts';
import { collectHistory, type History, MAX_HISTORY_COMMITS } from '../../core/snapshot/history.ts';
import type { CheckoutDescriptor } from './checkout-descriptor.ts';
import { type GitContext, git } from './git.ts';
import { makePatch, withScratch } from './scratch-repository.ts';

/** The commits that the head has and the base lacks. Undefined if the change covers no commit. */
export async function readHistory(
  context: GitContext,
  { gitDir, base, head, rules }: CheckoutDescriptor,
  atHead: ReadonlySet<string | undefined>,
): Promise<History | undefined> {
  if (!base.commit || !head.commit || base.commit === head.commit) return undefined;
  const options = ['--no-merges', '--topo-order', `--max-count=${MAX_HISTORY_COMMITS + 1}`];
  const listed = await git(context, [
    'rev-list',
    ...options,
    head.commit,
    '--not',
    base.commit,
    rules ?? base.commit,
    '--',
  ]);
  const commits = listed.toString().split('\n').filter(Boolean);
  const range = `${base.commit.slice(0, 12)}..${head.commit.slice(0, 12)}`;
  const objects = { commonDir: gitDir, objectFormat: head.commit.length === 64 ? 'sha256' : 'sha1' };
  return withScratch(objects, async ({ reader }) => {
    let unfetched: string | undefined;
    const patchOf = async (commit: string): Promise<Buffer | undefined> => {
      try {
        return await makePatch(reader, ['diff-tree', '-r', '--root', '--no-commit-id', '--diff-filter=d', commit], '');
      } catch (error) {
        if (error instanceof WinnowError && error.code === 'too_large') return undefined;
        if (!(error instanceof WinnowError && error.code === 'missing_objects')) throw error;
        unfetched = range;
        return Buffer.alloc(0);
      }
    };
    const history = await collectHistory(commits, patchOf, atHead);
    return { ...history, unfetched };
  });
}
