import { WinnowError } from '../shared/errors.ts';
import type { PlannedReview } from '../shared/plan/plan.ts';
import { planReview } from '../shared/plan/plan-review.ts';
import type { ReviewSubject, Submission } from '../shared/review/record.ts';
import type { Snapshot } from '../shared/snapshot/snapshot.ts';
import { SOURCE_RETENTION_DAYS, uploadKey } from '../shared/store/blob-keys.ts';
import { ResultCache } from '../shared/store/result-cache.ts';
import type { PlanningServices } from './services.ts';

export function uploadMissing(): WinnowError {
  return new WinnowError(
    'upload_missing',
    `The change's upload is not there. Uploads belong to one repository and are kept for ${SOURCE_RETENTION_DAYS} days: send the change again.`,
  );
}

export async function snapshotOf(
  services: PlanningServices,
  repo: string,
  { source }: Submission,
): Promise<Snapshot | undefined> {
  return source.snapshot && services.openSnapshot(uploadKey(repo, source.snapshot.id), source.snapshot.format);
}

/** Tier 1 for a stored change, shared by Prepare and by quotes. */
export async function planSubmission(
  services: PlanningServices,
  { repo, type }: ReviewSubject,
  submission: Submission,
): Promise<PlannedReview> {
  const { source, description, options } = submission;
  const patch = await services.blobs.get(uploadKey(repo, source.patch));
  if (!patch) throw uploadMissing();
  const snapshot = await snapshotOf(services, repo, submission);
  const { hasModel, prices, table } = services;
  return planReview({
    patch,
    snapshot,
    type,
    description,
    options,
    hasModel,
    prices,
    cache: new ResultCache(table, repo),
  });
}
