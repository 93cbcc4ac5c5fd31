import { ResubmitRequest, SubmitRequest, UploadRequest } from '../../shared/contracts/api/requests.ts';
import { Quote, Review, Upload } from '../../shared/contracts/api/responses.ts';
import { keysOf, uploadedKeys, uploadKey } from '../../shared/contracts/ports/blob-keys.ts';
import { describeInvalid, WinnowError } from '../../shared/core/base/errors.ts';
import { digestBytes, randomId } from '../../shared/core/base/hash.ts';
import { MAX_UPLOAD_BYTES } from '../../shared/core/base/limits.ts';
import type { ApiKey } from '../../shared/core/review/api-key.ts';
import type { ReviewRecord } from '../../shared/core/review/record.ts';
import { quote } from '../../shared/pipeline/plan/quote.ts';
import { planSubmission } from '../service/plan-submission.ts';
import { ReviewService } from '../service/review-service.ts';
import type { ApiServices } from '../service/services.ts';
import { reviewView } from '../service/views.ts';
import { type App, needs, requireRepo, requireRole, visibleReview } from './access.ts';
import { IdempotencyHeader, submitOnce } from './idempotency.ts';
import { refuseLateHead } from './late-heads.ts';
import { isRawPatch, RAW_PATCH_HELP, readRawPatch } from './raw-patch.ts';
import { ById, body, json, PROBLEM } from './route-parts.ts';
import { identityOfKey } from './second-person.ts';
import { acceptResubmission, acceptSubmission, type Incoming, identityOf, subjectOf } from './submissions.ts';

const NO_MODEL_NOTE = 'No model is configured yet. This is what the review would take once ANTHROPIC_API_KEY is set.';
const ACCEPTED = { 202: json(Review, 'The review, now waiting to run'), ...PROBLEM };
const middleware = needs('submit');

const location = ({ id }: ReviewRecord): Record<string, string> => ({ location: `/v1/reviews/${id}` });

function requireRights(key: ApiKey, repo: string, { approvedFiles }: Incoming): void {
  requireRepo(key, repo);
  // It passes files as an approval does.
  if (approvedFiles) requireRole(key, 'maintain', '`approvedFiles`');
}

export function addSubmitRoutes(app: App, services: ApiServices): void {
  const reviews = new ReviewService(services);

  function submit(
    key: ApiKey,
    idempotencyKey: string | undefined,
    incoming: Incoming,
    request: unknown,
  ): Promise<ReviewRecord> {
    const subject = subjectOf(incoming);
    requireRights(key, subject.repo, incoming);
    return submitOnce(services, { apiKeyId: key.id, idempotencyKey, request }, async () => {
      const submission = await acceptSubmission(services, subject.repo, incoming, identityOfKey(services, key));
      const refuseLate = async (review: ReviewRecord): Promise<void> => {
        if (incoming.rewind) return;
        await refuseLateHead(services, review, submission).catch(async (error: unknown) => {
          // An inline patch was stored as an upload, which no review will own.
          const { source } = submission;
          if (incoming.source.kind === 'patch' && source.kind === 'upload') {
            await services.blobs.delete(uploadKey(subject.repo, source.patch));
          }
          throw error;
        });
      };
      return reviews.submit(await identityOf(services, subject, submission), subject, submission, refuseLate);
    });
  }

  app.openapi(
    {
      method: 'post',
      path: '/v1/uploads',
      summary: 'Get an address for a large patch or snapshot',
      middleware,
      request: { body: body(UploadRequest) },
      responses: { 201: json(Upload, 'Where to send it'), ...PROBLEM },
    },
    async (c) => {
      const { repo, bytes } = c.req.valid('json');
      requireRepo(c.var.key, repo);
      if (bytes > MAX_UPLOAD_BYTES)
        throw new WinnowError('too_large', `An upload can hold at most ${MAX_UPLOAD_BYTES / 2 ** 20} MB.`);
      const id = randomId(32);
      return c.json({ id, url: await services.uploadAddress(uploadKey(repo, id), bytes) }, 201);
    },
  );

  app.post('/v1/reviews', middleware, async (c, next) => {
    if (!isRawPatch(c.req)) return next();
    const headers = IdempotencyHeader.safeParse(c.req.header());
    if (!headers.success) throw new WinnowError('invalid_request', `${describeInvalid(headers.error)}.`);
    const incoming = await readRawPatch(c.req);
    const request = { ...incoming, source: digestBytes(incoming.source.patch) };
    const review = await submit(c.var.key, headers.data['idempotency-key'], incoming, request);
    return c.json(await reviewView(services, review), 202, location(review));
  });

  app.openapi(
    {
      method: 'post',
      path: '/v1/reviews',
      summary: 'Ask for a review; asking again resubmits it',
      description: RAW_PATCH_HELP,
      middleware,
      request: { headers: IdempotencyHeader, body: body(SubmitRequest) },
      responses: ACCEPTED,
    },
    async (c) => {
      const request = c.req.valid('json');
      const review = await submit(c.var.key, c.req.valid('header')['idempotency-key'], request, request);
      return c.json(await reviewView(services, review), 202, location(review));
    },
  );

  app.openapi(
    {
      method: 'post',
      path: '/v1/reviews/{id}/resubmit',
      summary: 'Start another iteration',
      middleware,
      request: { params: ById, headers: IdempotencyHeader, body: body(ResubmitRequest, false) },
      responses: ACCEPTED,
    },
    async (c) => {
      const { id } = c.req.valid('param');
      const request = c.req.valid('json');
      const previous = await reviews.healed(await visibleReview(services, c.var.key, id));
      const submitting = {
        apiKeyId: c.var.key.id,
        idempotencyKey: c.req.valid('header')['idempotency-key'],
        request: [id, request],
      };
      const review = await submitOnce(services, submitting, async () =>
        reviews.resubmit(id, await acceptResubmission(services, previous, request, identityOfKey(services, c.var.key))),
      );
      return c.json(await reviewView(services, review), 202, location(review));
    },
  );

  app.openapi(
    {
      method: 'post',
      path: '/v1/quotes',
      summary: 'Plan a review and price it, without calling a model',
      description: 'The uploads that it names are used up.',
      middleware,
      request: { body: body(SubmitRequest) },
      responses: { 200: json(Quote, 'The plan'), ...PROBLEM },
    },
    async (c) => {
      const request = c.req.valid('json');
      const subject = subjectOf(request);
      requireRights(c.var.key, subject.repo, request);
      const submission = await acceptSubmission(services, subject.repo, request);
      if (submission.source.kind === 'git')
        throw new WinnowError(
          'invalid_source',
          'A quote needs a patch or an upload: only a review fetches a git remote.',
        );
      const keys = uploadedKeys(subject.repo, submission.source);
      try {
        // A quote is most wanted before there is a key.
        const quoted = quote(await planSubmission({ ...services, hasModel: true }, subject, submission, keys));
        const warning = services.hasModel || request.rulesOnly ? [] : [NO_MODEL_NOTE];
        return c.json({ ...quoted, notes: [...warning, ...quoted.notes] }, 200);
      } finally {
        // No review owns them, so no deletion would ever reach the secrets that they may hold.
        await Promise.all(keysOf(keys).map((key) => services.blobs.delete(key)));
      }
    },
  );
}
