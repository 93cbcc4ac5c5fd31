import { existsSync } from 'node:fs';
import type { Origin } from '../../../shared/api/requests.ts';
import type { Review } from '../../../shared/api/responses.ts';
import { WinnowError } from '../../../shared/errors.ts';
import { collectChange } from '../../checkout/collect-change.ts';
import { currentBranch } from '../../checkout/git.ts';
import { type LocalChange, patchChange, reportEmpty, uploadChange } from '../change.ts';
import { withClient } from '../connect.ts';
import type { ReviewFlags } from '../flags.ts';
import { reviewOptions } from '../review-options.ts';
import { runReview } from '../run-review.ts';
import { printRemark } from '../streams.ts';

export async function resubmit(id: string, flags: ReviewFlags): Promise<number> {
  const options = await reviewOptions(flags);
  return withClient(
    async (client) => {
      const review = await client.get(id);
      const change =
        flags.patch === undefined ? await collectAgain(review) : await patchChange(flags.patch, review.repo);
      if (change?.patch.length === 0) return reportEmpty(change, flags.format);
      const body = { ...options, ...(change && (await uploadChange(client, change))) };
      const label = change?.label ?? 'the stored change';
      return (await runReview(client, { label, send: () => client.resubmit(review.id, body) }, flags)).status;
    },
    { detach: !flags.wait },
  );
}

/** The change as it now stands where it was first found, or undefined if there is nowhere to look. */
async function collectAgain(review: Review): Promise<LocalChange | undefined> {
  const { origin } = review;
  if (!origin || !existsSync(origin.dir)) {
    const cause = origin ? `${origin.dir} is gone` : 'This review did not come from a checkout';
    printRemark(`${cause}, so its stored change is reused. To send a new one, add --patch FILE.`);
    return undefined;
  }
  await refuseOtherBranch(review, origin);
  let change = await collectChange(origin);
  // Changes that were staged last time may have been committed since.
  if (change.patch.length === 0) change = await collectChange({ ...origin, mode: 'auto' });
  // Uploads belong to a repository, and the checkout's remote may not be what the review was filed under.
  return { ...change, repo: review.repo };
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
