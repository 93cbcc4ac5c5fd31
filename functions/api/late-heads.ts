// Jobs do not end in the order of their pushes. One that comes late must not replace the review of a newer commit.
import { setTimeout as sleep } from 'node:timers/promises';
import { type SourceKeys, sourceKeys, uploadedKeys } from '../../shared/contracts/ports/blob-keys.ts';
import { WinnowError } from '../../shared/core/base/errors.ts';
import type { IterationRecord, ReviewRecord } from '../../shared/core/review/record.ts';
import type { Submission } from '../../shared/core/review/submission.ts';
import { isActive } from '../../shared/core/review/transitions.ts';
import { ReviewStore } from '../../shared/service/store/review-store.ts';
import { snapshotOf } from '../service/plan-submission.ts';
import type { PlanningServices } from '../service/services.ts';

const FETCH_LOOKS = 25;
const FETCH_PAUSE_MS = 200;

/** @throws WinnowError `stale_head` if the review has moved past the submission's head. */
export async function refuseLateHead(
  services: PlanningServices,
  review: ReviewRecord,
  submission: Submission,
): Promise<void> {
  const { source, ancestors = [] } = submission;
  const head = tipOf(submission);
  if (head === undefined || head === tipOf(review.current)) return;
  const iterations = [review.current, ...(await pastIterations(services, review))];
  // A change that names no commit does not hide the commit that was reviewed before it.
  const latest = iterations.find((iteration) => tipOf(iteration) || iteration.source.kind === 'git');
  if (!latest || [head, ...ancestors].includes(tipOf(latest) ?? '')) return;

  if (latest === review.current) await awaitFetch(services, review);
  const history = await historyOf(services, latest, sourceKeys(review, latest));
  const newer = tipOf(latest) ?? history[0];
  if (newer === undefined || newer === head) return;
  if (history.includes(head)) throw staleHead(review, head, newer);

  const earlier = iterations.find((iteration) => tipOf(iteration) === head);
  if (!earlier) return;
  // A head that was replaced comes back without being late only if it descends from the latest one.
  const keys = source.kind === 'upload' ? uploadedKeys(review.repo, source) : sourceKeys(review, earlier);
  if (!(await historyOf(services, submission, keys)).includes(newer)) throw staleHead(review, head, newer);
}

/** The head or, for work that is not committed, the commit that it lies on. */
function tipOf({ headCommit, ancestors }: Submission): string | undefined {
  return headCommit ?? ancestors?.[0];
}

/** Newest first. */
async function pastIterations(services: PlanningServices, review: ReviewRecord): Promise<IterationRecord[]> {
  return (await new ReviewStore(services).pastIterations(review)).map(({ iteration }) => iteration).reverse();
}

/** A git remote's history is known only once the iteration has fetched it, which is the first thing that it does. */
async function awaitFetch({ blobs }: PlanningServices, review: ReviewRecord): Promise<void> {
  const { snapshot } = sourceKeys(review, review.current);
  if (review.current.source.kind !== 'git' || !isActive(review.state) || !snapshot) return;
  for (let looks = 0; looks < FETCH_LOOKS && !(await blobs.has(snapshot.key)); looks++) await sleep(FETCH_PAUSE_MS);
}

/** The commits that are known to lead up to a head. A snapshot that has expired or is damaged tells of none. */
async function historyOf(services: PlanningServices, submission: Submission, keys: SourceKeys): Promise<string[]> {
  if (submission.ancestors) return submission.ancestors;
  try {
    const log = await (await snapshotOf(services, keys))?.log();
    return log?.map(({ commit }) => commit) ?? [];
  } catch (error) {
    if (error instanceof WinnowError && ['upload_missing', 'snapshot_unavailable'].includes(error.code)) return [];
    throw error;
  }
}

function staleHead({ id }: ReviewRecord, head: string, newer: string): WinnowError {
  return new WinnowError(
    'stale_head',
    `Commit ${head.slice(0, 8)} was not reviewed, because review ${id} has moved on to the newer commit ` +
      `${newer.slice(0, 8)}. To go back on purpose, resubmit that review with the older change.`,
  );
}
