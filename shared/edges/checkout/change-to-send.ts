import { WinnowError } from '../../core/base/errors.ts';
import { type Change, collectChange } from './collect-change.ts';
import { tryGit } from './git.ts';
import { findRepository } from './repository.ts';

export interface ChangeToSend {
  change: Change;
  /** The other kind of change, if there is one too. */
  passedOver: Change | undefined;
}

/** Work that is not committed is the latest, so it comes first, unless a base was named to compare commits with. */
export async function changeToSend(dir: string, base: string | undefined): Promise<ChangeToSend> {
  const [uncommitted, committed] = await Promise.allSettled([
    collectChange({ dir, mode: 'uncommitted' }),
    collectChange({ dir, mode: 'branch', base }),
  ]);
  if (uncommitted.status === 'rejected' && !lacksWorkingTree(uncommitted.reason)) throw uncommitted.reason;
  const [change, passedOver] = (base === undefined ? [uncommitted, committed] : [committed, uncommitted]).flatMap(
    (outcome) => (outcome.status === 'fulfilled' && outcome.value.patch.length > 0 ? [outcome.value] : []),
  );
  if (committed.status === 'fulfilled') return { change: change ?? committed.value, passedOver };
  // A repository with no commit or no default branch can still have work to show.
  if (change && base === undefined) return { change, passedOver };
  throw committed.reason;
}

function lacksWorkingTree(error: unknown): boolean {
  return error instanceof WinnowError && error.code === 'no_working_tree';
}

/** The subject of the change's last commit. Undefined for work that is not committed. */
export async function lastSubject({ origin, headCommit }: Change): Promise<string | undefined> {
  const repository = headCommit && (await findRepository(origin.dir));
  if (!repository) return undefined;
  const { stdout } = await tryGit(repository.context, ['rev-list', '--max-count=1', '--format=%s', headCommit]);
  const [, subject = ''] = stdout.toString().split('\n');
  return subject.replace(/\p{Cc}/gu, ' ').trim() || undefined;
}
