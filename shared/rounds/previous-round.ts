import type { IterationRecord, ReviewRecord } from '../review/record.ts';
import { approvalsOf, type FileApproval, type ResultDetails } from '../review/result.ts';
import { IterationBlobs } from '../store/iteration-blobs.ts';
import type { Storage } from '../store/ports.ts';
import { ReviewStore } from '../store/review-store.ts';

export interface PreviousRound extends Pick<ResultDetails, 'issues' | 'files' | 'newPatterns'> {
  approvals: FileApproval[];
}

/** With what the caller knows of rounds that ran elsewhere: a CI runner's data folder can be empty, or an old copy. */
export async function previousRound(storage: Storage, review: ReviewRecord): Promise<PreviousRound> {
  const { earlierIssues = [], approvedFiles = [] } = review.current;
  const iteration = await previousIteration(new ReviewStore(storage), review);
  const stored = iteration && (await new IterationBlobs(storage.blobs, review, iteration.number).result());
  const { issues = [], files = [], newPatterns = [] } = stored?.details ?? {};
  const known = new Set(issues.map(({ id }) => id));
  const { action, ...note } = iteration?.decision ?? { action: undefined };
  return {
    issues: [...issues, ...earlierIssues.filter(({ id }) => !known.has(id))],
    files,
    newPatterns,
    approvals: [...approvalsOf(files, action === 'approve' && 'at' in note ? note : undefined), ...approvedFiles],
  };
}

/**
 * An iteration that is posted passes over those that are not: their caller chose the code and the earlier issues, and
 * could give a real finding the id of a dismissed one.
 */
async function previousIteration(reviews: ReviewStore, review: ReviewRecord): Promise<IterationRecord | undefined> {
  for (let number = review.lastResult ?? 0; number > 0; number--) {
    const iteration = await reviews.iteration(review, number);
    if (iteration?.result && (iteration.link || !review.current.link)) return iteration;
  }
  return undefined;
}
