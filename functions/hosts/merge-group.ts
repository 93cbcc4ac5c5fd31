import { type Check, checkName } from '../../shared/contracts/ports/host.ts';
import { passesCheck } from '../../shared/service/hosts/post-review.ts';
import { wholeReviewView } from '../service/views.ts';
import { diffTest } from './same-diff.ts';
import { reviewsOf, type ServedPull, typesToReview } from './served-pull.ts';

/** Copies the verdicts on the pull request's head to the queue's commit. Nothing is reviewed. */
export async function mirrorVerdicts(served: ServedPull, commit: string): Promise<string> {
  const { services, host, pull } = served;
  const existing = await reviewsOf(served);
  const ofDiff = existing.filter(await diffTest(served, existing));
  for (const type of typesToReview(existing)) {
    const review = ofDiff.find((candidate) => candidate.type === type);
    const isApproved = review !== undefined && passesCheck(await wholeReviewView(services, review));
    const head = pull.headCommit.slice(0, 7);
    // Never pending: nothing would come back to this commit to finish the check.
    const verdict: Pick<Check, 'state' | 'title'> = isApproved
      ? { state: 'success', title: `Approved at ${head}` }
      : { state: 'failure', title: `Not approved at ${head}` };
    const summary = `This is the verdict on the head of pull request ${pull.number}. The merge itself was not reviewed.`;
    await host.setCheck(commit, { name: checkName(type), ...verdict, summary });
  }
  return 'The verdicts are on the merge group.';
}
