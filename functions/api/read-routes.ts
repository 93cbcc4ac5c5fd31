import { setTimeout as sleep } from 'node:timers/promises';
import type { OpenAPIHono } from '@hono/zod-openapi';
import * as z from 'zod';
import { ListQuery } from '../../shared/api/requests.ts';
import { FilePage, IssueList, IterationList, Review, ReviewPage } from '../../shared/api/responses.ts';
import { isRunning, type ReviewRecord } from '../../shared/review/record.ts';
import type { ApiServices } from '../services.ts';
import { found, ReviewService } from './review-service.ts';
import { ById, json, PROBLEM } from './route-parts.ts';
import { committedDetails, filePage, iterationViews, reviewView, summaryView } from './views.ts';

/** API Gateway ends a request at 30 s. */
const LONGEST_WAIT_SECONDS = 25;

const WaitQuery = z.object({
  wait: z.coerce
    .number()
    .min(0)
    .default(0)
    .describe(`Seconds to wait for the iteration to end; more than ${LONGEST_WAIT_SECONDS} counts as that`),
});
const IterationQuery = z.object({ iteration: z.coerce.number().int().positive().optional() });
const FilesQuery = z.object({
  ...IterationQuery.shape,
  cursor: z
    .string()
    .regex(/^\d{1,9}$/, 'must come from an earlier page')
    .optional(),
});

export function addReadRoutes(app: OpenAPIHono, services: ApiServices): void {
  const reviews = new ReviewService(services);
  const load = async (id: string): Promise<ReviewRecord> => found(id, await reviews.store.get(id));

  async function awaitEnd(first: ReviewRecord, seconds: number): Promise<ReviewRecord> {
    const started = Date.now();
    const until = started + Math.min(seconds, LONGEST_WAIT_SECONDS) * 1000;
    let review = first;
    while (isRunning(review, first.current.number) && Date.now() < until) {
      await sleep(Math.min(20 + (Date.now() - started) / 40, until - Date.now()));
      review = await load(first.id);
    }
    return review;
  }

  app.openapi(
    {
      method: 'get',
      path: '/v1/reviews',
      summary: 'List reviews, newest first',
      request: { query: ListQuery },
      responses: { 200: json(ReviewPage, 'A page'), ...PROBLEM },
    },
    async (c) => {
      const query = c.req.valid('query');
      const page = await reviews.store.list(query);
      const healed = await Promise.all(page.reviews.map((review) => reviews.healed(review)));
      const listed = healed.filter(({ state }) => !query.state || state === query.state);
      return c.json({ reviews: listed.map(summaryView), cursor: page.cursor }, 200);
    },
  );

  app.openapi(
    {
      method: 'get',
      path: '/v1/reviews/{id}',
      summary: 'Get a review, or wait for it',
      request: { params: ById, query: WaitQuery },
      responses: { 200: json(Review, 'The review'), ...PROBLEM },
    },
    async (c) => {
      const review = await reviews.healed(await load(c.req.valid('param').id));
      return c.json(await reviewView(services, await awaitEnd(review, c.req.valid('query').wait)), 200);
    },
  );

  app.openapi(
    {
      method: 'get',
      path: '/v1/reviews/{id}/iterations',
      summary: "List a review's iterations",
      request: { params: ById },
      responses: { 200: json(IterationList, 'Oldest first'), ...PROBLEM },
    },
    async (c) => {
      const review = await reviews.healed(await load(c.req.valid('param').id));
      return c.json({ iterations: await iterationViews(services, review) }, 200);
    },
  );

  app.openapi(
    {
      method: 'get',
      path: '/v1/reviews/{id}/issues',
      summary: "List an iteration's issues",
      request: { params: ById, query: IterationQuery },
      responses: { 200: json(IssueList, 'Worst first'), ...PROBLEM },
    },
    async (c) => {
      const details = await committedDetails(
        services,
        await load(c.req.valid('param').id),
        c.req.valid('query').iteration,
      );
      return c.json({ issues: details?.issues ?? [] }, 200);
    },
  );

  app.openapi(
    {
      method: 'get',
      path: '/v1/reviews/{id}/files',
      summary: "List an iteration's files",
      request: { params: ById, query: FilesQuery },
      responses: { 200: json(FilePage, 'A page, riskiest first'), ...PROBLEM },
    },
    async (c) => {
      const { iteration, cursor } = c.req.valid('query');
      const details = await committedDetails(services, await load(c.req.valid('param').id), iteration);
      return c.json(filePage(details?.files ?? [], cursor), 200);
    },
  );
}
