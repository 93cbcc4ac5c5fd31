// A dismissal of storage format 1 names only an issue's id. Its occurrence is worked out when a review next meets it.

import { sourceKeys } from '../../shared/contracts/ports/blob-keys.ts';
import { WinnowError } from '../../shared/core/base/errors.ts';
import { digest } from '../../shared/core/base/hash.ts';
import { parsePatch } from '../../shared/core/diff/parse-patch.ts';
import type { Issue, Occurrence } from '../../shared/core/review/issue.ts';
import type { DismissalEntry } from '../../shared/core/review/memory-entry.ts';
import type { IterationRecord, ReviewRecord } from '../../shared/core/review/record.ts';
import { maskHunks } from '../../shared/core/secrets/mask-hunks.ts';
import { maskingOrigins } from '../../shared/core/secrets/origins.ts';
import { HeadCode } from '../../shared/pipeline/rounds/head-code.ts';
import { occurrenceOf } from '../../shared/pipeline/rounds/occurrence.ts';
import { IterationBlobs } from '../../shared/service/store/iteration-blobs.ts';
import { ReviewStore } from '../../shared/service/store/review-store.ts';
import { patchOf, snapshotOf } from '../service/plan-submission.ts';
import type { PlanningServices } from '../service/services.ts';

interface Meeting {
  services: PlanningServices;
  review: ReviewRecord;
  code: HeadCode;
}

interface Seen {
  review: ReviewRecord;
  iteration: IterationRecord;
  issue: Issue;
}

export function bindDismissals(meeting: Meeting, all: DismissalEntry[], issues: Issue[]): Promise<DismissalEntry[]> {
  const byId = new Map(issues.map((issue) => [issue.id, issue]));
  return Promise.all(
    all.map(async (entry) => {
      const issue = entry.occurrence ? undefined : byId.get(entry.id);
      const occurrence = issue && (await occurrenceSeen(meeting, entry, issue));
      return occurrence ? { ...entry, occurrence } : entry;
    }),
  );
}

async function occurrenceSeen(meeting: Meeting, entry: DismissalEntry, issue: Issue): Promise<Occurrence | undefined> {
  const { services, review } = meeting;
  const { occurrence } = issue;
  if (!occurrence) return undefined;
  const isSameReview = entry.reviewId === review.id || entry.reviewId === `pr-${review.pr}`;
  const seen = await findSeen(services, isSameReview ? { ...entry, reviewId: review.id } : entry);
  if (!isSameReview && entry.path !== issue.path) return undefined;
  const exact = seen && (await fromSources(meeting, seen, occurrence.key));
  if (exact) return exact;

  // The code that the person saw has expired. What is left is the lines that the issue quoted, with any secret masked.
  const quoted = ({ excerpt }: Issue): string => digest(excerpt.map(({ text }) => text));
  const looksSame = !seen || seen.issue.excerpt.length === 0 || quoted(seen.issue) === quoted(issue);
  return looksSame && (isSameReview || issue.check !== 'secret') ? occurrence : undefined;
}

/** The issue as it was in the last iteration to end before it was dismissed. */
async function findSeen(services: PlanningServices, entry: DismissalEntry): Promise<Seen | undefined> {
  const reviews = new ReviewStore(services);
  const review = await reviews.get(entry.reviewId);
  for (let number = review?.lastResult ?? 0; review && number > 0; number--) {
    const iteration = await reviews.iteration(review, number);
    if (!iteration?.result || (iteration.endedAt ?? '') > entry.createdAt) continue;
    const stored = await new IterationBlobs(services.blobs, review, number).result();
    const issue = stored?.details.issues.find(({ id }) => id === entry.id);
    return issue && { review, iteration, issue };
  }
  return undefined;
}

async function fromSources({ services, code }: Meeting, seen: Seen, key: string): Promise<Occurrence | undefined> {
  const keys = sourceKeys(seen.review, seen.iteration);
  try {
    const files = await parsePatch(await patchOf(services, keys));
    const renames = maskingOrigins(files);
    const own = files.filter(({ path }) => path === seen.issue.path);
    const then = new HeadCode({
      snapshot: await snapshotOf(services, keys),
      diffs: new Map(own.map((file) => [file.path, maskHunks(file, renames.get(file.path)).hunks])),
      renames,
      unmaskedDiffs: async () => own,
      seal: code.sources.seal,
    });
    return await occurrenceOf(seen.issue, key, then);
  } catch (error) {
    if (error instanceof WinnowError && (error.code === 'upload_missing' || error.code === 'snapshot_unavailable')) {
      return undefined;
    }
    throw error;
  }
}
