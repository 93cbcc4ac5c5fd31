// Stored records as the API shows them.
import type { Iteration, Progress, Review, ReviewSummary } from '../../shared/api/responses.ts';
import { type Ledger, usageOf } from '../../shared/budget/ledger.ts';
import { microToCents } from '../../shared/budget/prices.ts';
import { WinnowError } from '../../shared/errors.ts';
import { durationOf, type IterationRecord, type ReviewRecord } from '../../shared/review/record.ts';
import type { FileEntry, ResultDetails } from '../../shared/review/result.ts';
import { isActive } from '../../shared/review/transitions.ts';
import { IterationBlobs } from '../../shared/store/iteration-blobs.ts';
import type { Storage } from '../../shared/store/ports.ts';
import { ReviewStore } from '../../shared/store/review-store.ts';

const FILES_IN_A_PAGE = 1000;
const NO_USAGE = { inputTokens: 0, outputTokens: 0, calls: 0, costCents: 0, capCents: 0 };

export function summaryView(review: ReviewRecord): ReviewSummary {
  const { id, state, type, repo, branch, pr, createdAt, updatedAt } = review;
  const { number, priority, error, baseCommit, headCommit, description, requestedBy, decision, result } =
    review.current;
  const change = { repo, branch, pr, baseCommit, headCommit, description, requestedBy };
  return { id, state, type, priority, iteration: number, error, ...change, decision, createdAt, updatedAt, result };
}

export async function reviewView(storage: Storage, review: ReviewRecord): Promise<Review> {
  const { number, origin, result } = review.current;
  const view = { ...summaryView(review), origin, progress: null, result: null };
  if (isActive(review.state)) {
    return { ...view, progress: progressOf(review, await new ReviewStore(storage).ledger(review.id, number).read()) };
  }
  if (!result) return view;
  const details = await detailsOf(storage, review, number);
  const { files, cursor } = filePage(details.files, undefined);
  return { ...view, result: { ...result, ...details, files, filesCursor: cursor } };
}

function progressOf({ state }: ReviewRecord, ledger: Ledger | undefined): Progress {
  if (!ledger)
    return {
      stage: state === 'under_review' ? 'preparing' : 'queued',
      filesDone: 0,
      filesTotal: 0,
      costCents: 0,
      capCents: 0,
    };
  const { filesDone, filesTotal, spent, cap, needs } = ledger;
  const stage = needs.every((need) => need === null) ? 'synthesizing' : 'reviewing';
  return { stage, filesDone, filesTotal, costCents: microToCents(spent), capCents: microToCents(cap) };
}

async function detailsOf({ blobs }: Storage, review: ReviewRecord, iteration: number): Promise<ResultDetails> {
  const stored = await new IterationBlobs(blobs, review, iteration).result();
  if (stored) return stored.details;
  throw new WinnowError(
    'damaged_record',
    `The stored result of iteration ${iteration} is missing. Resubmit the review.`,
  );
}

/** The named iteration's details or, with none named, the latest that there are. */
export async function committedDetails(
  storage: Storage,
  review: ReviewRecord,
  iteration: number | undefined,
): Promise<ResultDetails | undefined> {
  if (iteration === undefined || iteration === review.lastResult) {
    return review.lastResult === null ? undefined : detailsOf(storage, review, review.lastResult);
  }
  const past = await new ReviewStore(storage).pastIterations(review);
  const named = [...past.map((entry) => entry.iteration), review.current].find(({ number }) => number === iteration);
  if (!named)
    throw new WinnowError(
      'not_found',
      `The review has no iteration ${iteration}; its latest is ${review.current.number}.`,
    );
  // A result that was stored but never committed belongs to an iteration that was cancelled first.
  return named.result ? detailsOf(storage, review, iteration) : undefined;
}

export function filePage(
  files: FileEntry[],
  cursor: string | undefined,
): { files: FileEntry[]; cursor: string | null } {
  const start = Number(cursor ?? 0);
  const end = start + FILES_IN_A_PAGE;
  return { files: files.slice(start, end), cursor: end < files.length ? String(end) : null };
}

export async function iterationViews(storage: Storage, review: ReviewRecord): Promise<Iteration[]> {
  const store = new ReviewStore(storage);
  const view = async (iteration: IterationRecord, state: Iteration['state']): Promise<Iteration> => {
    const { number, result, error, decision, headCommit, requestedAt, endedAt } = iteration;
    const ledger = result ? undefined : await store.ledger(review.id, number).read();
    const durationMs = durationOf(iteration, Date.now());
    const usage = result?.usage ?? (ledger ? usageOf(ledger, durationMs) : { ...NO_USAGE, durationMs });
    const outcome = { assessment: result?.assessment ?? null, openIssues: result?.openIssues ?? null, error, decision };
    return { number, state, ...outcome, headCommit, requestedAt, endedAt, usage };
  };
  const all = [...(await store.pastIterations(review)), { iteration: review.current, state: review.state }];
  return Promise.all(all.map(({ iteration, state }) => view(iteration, state)));
}
