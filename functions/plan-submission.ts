import { WinnowError } from '../shared/errors.ts';
import type { PlannedReview } from '../shared/plan/plan.ts';
import { type PlanInput, planReview } from '../shared/plan/plan-review.ts';
import type { ReviewSubject, Submission } from '../shared/review/record.ts';
import type { Snapshot } from '../shared/snapshot/snapshot.ts';
import { SOURCE_RETENTION_DAYS, type SourceKeys } from '../shared/store/blob-keys.ts';
import { MemoryStore } from '../shared/store/memory-store.ts';
import { cacheFor } from '../shared/store/result-cache.ts';
import type { PlanningServices } from './services.ts';

export function uploadMissing(): WinnowError {
  return new WinnowError(
    'upload_missing',
    `The change's upload is not there. Uploads belong to one repository and are kept for ${SOURCE_RETENTION_DAYS} days: send the change again.`,
  );
}

export async function patchOf({ blobs }: PlanningServices, keys: SourceKeys): Promise<Uint8Array> {
  const patch = await blobs.get(keys.patch);
  if (!patch) throw uploadMissing();
  return patch;
}

export async function snapshotOf(services: PlanningServices, { snapshot }: SourceKeys): Promise<Snapshot | undefined> {
  return snapshot && services.openSnapshot(snapshot.key, snapshot.format);
}

/** Tier 1 for a stored change, shared by Prepare and by quotes. */
export async function planSubmission(
  services: PlanningServices,
  { repo, pr, branch, type }: ReviewSubject,
  { description, options, link }: Submission,
  keys: SourceKeys,
  seal?: PlanInput['seal'],
): Promise<PlannedReview> {
  const [patch, snapshot] = await Promise.all([patchOf(services, keys), snapshotOf(services, keys)]);
  const { hasModel, prices, policy, table } = services;
  const cache = cacheFor(table, { repo, pr }, { link });
  const memory = new MemoryStore(table, repo);
  return planReview({
    patch,
    snapshot,
    type,
    description,
    lineOfWork: pr === null ? branch : `#${pr}`,
    options,
    hasModel,
    prices,
    ceiling: policy.ceiling,
    cache,
    memory,
    seal,
  });
}
