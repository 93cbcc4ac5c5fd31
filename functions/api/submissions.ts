// From a request to what is stored. All that can be refused is refused before anything is written.
import {
  type ResubmitRequest,
  ReviewOptions,
  type Source,
  type SubmitRequest,
  type UploadSource,
} from '../../shared/api/requests.ts';
import { priceOf } from '../../shared/budget/prices.ts';
import { parsePatch } from '../../shared/diff/parse-patch.ts';
import { WinnowError } from '../../shared/errors.ts';
import { digestBytes, randomId } from '../../shared/hash.ts';
import type { ReviewSubject, Submission } from '../../shared/review/record.ts';
import { maskText } from '../../shared/secrets/mask.ts';
import { uploadKey } from '../../shared/store/blob-keys.ts';
import { uploadMissing } from '../plan-submission.ts';
import type { ApiServices } from '../services.ts';

export function subjectOf({ repo, branch, pr, type }: SubmitRequest): ReviewSubject {
  return { repo, branch: branch ?? null, pr: pr ?? null, type: type ?? 'full' };
}

/** A change with no pull request or branch is known by its commit or, lacking that too, by its content. */
export async function identityOf(
  services: ApiServices,
  subject: ReviewSubject,
  submission: Submission,
): Promise<unknown> {
  const { repo, type, pr, branch } = subject;
  if (pr !== null) return [repo, type, 'pr', pr];
  if (branch !== null) return [repo, type, 'branch', branch];
  if (submission.headCommit !== null) return [repo, type, 'commit', submission.headCommit];
  const patch = await services.blobs.get(uploadKey(repo, submission.source.patch));
  if (!patch) throw uploadMissing();
  return [repo, type, 'patch', digestBytes(patch)];
}

export async function acceptSubmission(services: ApiServices, request: SubmitRequest): Promise<Submission> {
  await checkOptions(services, request);
  const source = await storeSource(services, request.repo, request.source);
  const { priority = 'normal', description = null, requestedBy = null, options } = await wishesOf(request);
  return { ...changeOf(request, source), priority, description, requestedBy, options };
}

/** Returns how to make the next submission from the previous one. What the request leaves out is kept. */
export async function acceptResubmission(
  services: ApiServices,
  { repo, current }: { repo: string; current: Submission },
  request: ResubmitRequest,
): Promise<(previous: Submission) => Submission> {
  await checkOptions(services, request);
  const source = await storeSource(services, repo, request.source ?? current.source);
  const wishes = await wishesOf(request);
  return (previous) => ({
    ...(request.source ? changeOf(request, source) : changeOf(previous, previous.source)),
    priority: wishes.priority ?? previous.priority,
    description: wishes.description ?? previous.description,
    requestedBy: wishes.requestedBy ?? previous.requestedBy,
    options: { ...previous.options, ...wishes.options },
  });
}

type Change = Pick<Submission, 'source' | 'baseCommit' | 'headCommit' | 'origin'>;

function changeOf(
  { baseCommit = null, headCommit = null, origin = null }: Partial<Omit<Change, 'source'>>,
  source: UploadSource,
): Change {
  return { source, baseCommit, headCommit, origin };
}

async function wishesOf(
  request: ResubmitRequest,
): Promise<Pick<ResubmitRequest, 'priority' | 'description' | 'requestedBy'> & { options: ReviewOptions }> {
  const { priority, requestedBy } = request;
  const description = request.description && (await maskText('', request.description));
  return { priority, requestedBy, description, options: ReviewOptions.strip().parse(request) };
}

async function checkOptions({ prices }: ApiServices, { model, config }: ReviewOptions): Promise<void> {
  if (model !== undefined) priceOf(prices, model);
  if (config !== undefined) (await import('../../shared/settings/settings.ts')).parseSettings(config, 'config');
}

async function storeSource({ blobs }: ApiServices, repo: string, source: Source): Promise<UploadSource> {
  if (source.kind === 'upload') {
    const ids = [source.patch, ...(source.snapshot ? [source.snapshot.id] : [])];
    const present = await Promise.all(ids.map((id) => blobs.has(uploadKey(repo, id))));
    if (present.includes(false)) throw uploadMissing();
    return source;
  }
  const bytes = Buffer.from(source.patch);
  if ((await parsePatch(bytes)).length === 0)
    throw new WinnowError('empty_change', 'The patch is empty, so there is nothing to review.');
  const patch = randomId(32);
  await blobs.put(uploadKey(repo, patch), bytes);
  return { kind: 'upload', patch };
}
