import type { Review } from '../../../shared/api/responses.ts';
import { WinnowError } from '../../../shared/errors.ts';
import type { Origin } from '../../../shared/review/origin.ts';
import { type Change, collectChange } from '../../checkout/collect-change.ts';
import { currentBranch } from '../../checkout/git.ts';
import { withClient } from '../../service/connect.ts';
import { type LocalChange, uploadChange } from '../../service/upload-change.ts';
import { patchChange, reportEmpty } from '../change.ts';
import { findCheckout } from '../find-checkout.ts';
import type { ResubmitFlags } from '../flags.ts';
import { reviewOptions } from '../review-options.ts';
import { runReview } from '../run-review.ts';
import { printRemark } from '../streams.ts';

export async function resubmit(id: string, flags: ResubmitFlags): Promise<number> {
  const options = await reviewOptions(flags);
  return withClient(
    async (client) => {
      const review = await client.get(id);
      const change =
        flags.patch === undefined
          ? await collectAgain(review, flags, client.isRemote)
          : await patchChange(flags.patch, review.repo);
      if (change?.patch.length === 0) return reportEmpty(change, flags.format);
      const body = { ...options, ...(change && (await uploadChange(client, change))) };
      const label = change?.label ?? 'the stored change';
      return (await runReview(client, { label, send: () => client.resubmit(review.id, body) }, flags)).status;
    },
    { detach: !flags.wait },
  );
}

/** The change as it now stands, found in the way that it first was, or undefined if there is nowhere to look. */
async function collectAgain(review: Review, flags: ResubmitFlags, isRemote: boolean): Promise<LocalChange | undefined> {
  if (!review.origin) {
    printRemark(
      'This review did not come from a checkout, so its stored change is reused. To send a new one, add --patch FILE.',
    );
    return undefined;
  }
  if (isRemote && namesAnotherHead(review, review.origin)) {
    printRemark('This review is of a named commit, so its stored change is reused. For another, run winnow review.');
    return undefined;
  }
  const found = await findCheckout({ repo: review.repo, recordedDir: review.origin.dir, isRemote }, flags);
  if ('lack' in found) {
    printRemark(`${found.lack}, so the stored change is reused. To send a new one, add --repo DIR or --patch FILE.`);
    return undefined;
  }
  const origin = { ...review.origin, dir: found.dir };
  await refuseOtherBranch(review, origin);
  const change = await collectSince(origin, review.baseCommit ?? undefined);
  // Uploads belong to a repository, and the checkout's remote may not be what the review was filed under.
  return { ...change, repo: review.repo };
}

/** What was reviewed may have been staged or committed since. It must stay in the change, or its issues would vanish. */
async function collectSince(origin: Origin, since: string | undefined): Promise<Change> {
  if (origin.mode === 'branch') return collectChange(origin);
  const staged = origin.mode === 'staged' ? await collectChange({ ...origin, since }) : undefined;
  return staged?.patch.length ? staged : collectChange({ ...origin, mode: 'uncommitted', since });
}

/** A head other than the review's branch could be anything in the checkout, such as a stash. */
function namesAnotherHead({ branch }: Review, origin: Origin): boolean {
  return origin.commit !== undefined || (origin.branch !== undefined && origin.branch !== branch);
}

async function refuseOtherBranch({ id, branch }: Review, origin: Origin): Promise<void> {
  // A named branch or commit is read whatever is checked out.
  if (origin.branch || origin.commit) return;
  const current = await currentBranch(origin.dir);
  if (current === branch) return;
  const describe = (name: string | null): string => (name === null ? 'a detached head' : `branch ${name}`);
  throw new WinnowError(
    'wrong_branch',
    `Review ${id} is of ${describe(branch)}, but ${origin.dir} is on ${describe(current)}. ` +
      'Switch back, or run winnow review to review what is there now.',
  );
}
