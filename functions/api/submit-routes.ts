import type { OpenAPIHono } from '@hono/zod-openapi';
import { ResubmitRequest, SubmitRequest, UploadRequest } from '../../shared/api/requests.ts';
import { Quote, Review, Upload } from '../../shared/api/responses.ts';
import { WinnowError } from '../../shared/errors.ts';
import { randomId } from '../../shared/hash.ts';
import { MAX_UPLOAD_BYTES } from '../../shared/limits.ts';
import { quote } from '../../shared/plan/quote.ts';
import { uploadKey } from '../../shared/store/blob-keys.ts';
import { planSubmission } from '../plan-submission.ts';
import type { ApiServices } from '../services.ts';
import { found, ReviewService } from './review-service.ts';
import { ById, body, json, PROBLEM } from './route-parts.ts';
import { acceptResubmission, acceptSubmission, identityOf, subjectOf } from './submissions.ts';
import { reviewView } from './views.ts';

const NO_MODEL_QUOTE_NOTE =
  'No model is configured yet. This is what the review would take once ANTHROPIC_API_KEY is set.';
const ACCEPTED = { 202: json(Review, 'The review, now waiting to run'), ...PROBLEM };

export function addSubmitRoutes(app: OpenAPIHono, services: ApiServices): void {
  const reviews = new ReviewService(services);

  app.openapi(
    {
      method: 'post',
      path: '/v1/uploads',
      summary: 'Get an address for a large patch or snapshot',
      request: { body: body(UploadRequest) },
      responses: { 201: json(Upload, 'Where to send it'), ...PROBLEM },
    },
    async (c) => {
      const { repo, bytes } = c.req.valid('json');
      if (bytes > MAX_UPLOAD_BYTES)
        throw new WinnowError('too_large', `An upload can hold at most ${MAX_UPLOAD_BYTES / 2 ** 20} MB.`);
      const id = randomId(32);
      return c.json({ id, url: await services.uploadAddress(uploadKey(repo, id), bytes) }, 201);
    },
  );

  app.openapi(
    {
      method: 'post',
      path: '/v1/reviews',
      summary: 'Ask for a review; asking again resubmits it',
      request: { body: body(SubmitRequest) },
      responses: ACCEPTED,
    },
    async (c) => {
      const request = c.req.valid('json');
      const subject = subjectOf(request);
      const submission = await acceptSubmission(services, request);
      const review = await reviews.submit(await identityOf(services, subject, submission), subject, submission);
      return c.json(await reviewView(services, review), 202, { location: `/v1/reviews/${review.id}` });
    },
  );

  app.openapi(
    {
      method: 'post',
      path: '/v1/reviews/{id}/resubmit',
      summary: 'Start another iteration',
      request: { params: ById, body: body(ResubmitRequest, false) },
      responses: ACCEPTED,
    },
    async (c) => {
      const { id } = c.req.valid('param');
      const previous = await reviews.healed(found(id, await reviews.store.get(id)));
      const review = await reviews.resubmit(id, await acceptResubmission(services, previous, c.req.valid('json')));
      return c.json(await reviewView(services, review), 202, { location: `/v1/reviews/${id}` });
    },
  );

  app.openapi(
    {
      method: 'post',
      path: '/v1/quotes',
      summary: 'Plan a review and price it, without calling a model',
      request: { body: body(SubmitRequest) },
      responses: { 200: json(Quote, 'The plan'), ...PROBLEM },
    },
    async (c) => {
      const request = c.req.valid('json');
      const submission = await acceptSubmission(services, request);
      // A quote is most wanted before there is a key.
      const quoted = quote(await planSubmission({ ...services, hasModel: true }, subjectOf(request), submission));
      const warning = services.hasModel || request.rulesOnly ? [] : [NO_MODEL_QUOTE_NOTE];
      return c.json({ ...quoted, notes: [...warning, ...quoted.notes] }, 200);
    },
  );
}
