// The long parts of an iteration, a page at a time.
import * as z from 'zod';
import { DiffPage, FilePage, IssueList } from '../../shared/contracts/api/responses.ts';
import { SOURCE_RETENTION_DAYS, sourceKeys } from '../../shared/contracts/ports/blob-keys.ts';
import { WinnowError } from '../../shared/core/base/errors.ts';
import { Cursor, pageOf } from '../service/paging.ts';
import type { ApiServices } from '../service/services.ts';
import { committedDetails, namedIteration } from '../service/views.ts';
import { type App, visibleReview } from './access.ts';
import { maskedPage, type PatchReader } from './patch-reader.ts';
import { ById, json, PROBLEM } from './route-parts.ts';

const PageQuery = z.object({ iteration: z.coerce.number().int().positive().optional(), cursor: Cursor.optional() });
const DiffQuery = z.object({ ...PageQuery.shape, path: z.string().optional().describe('Only this file') });

export function addContentRoutes(app: App, services: ApiServices, patches: PatchReader): void {
  app.openapi(
    {
      method: 'get',
      path: '/v1/reviews/{id}/issues',
      summary: "List an iteration's issues",
      request: { params: ById, query: PageQuery },
      responses: { 200: json(IssueList, 'A page, worst first'), ...PROBLEM },
    },
    async (c) => {
      const query = c.req.valid('query');
      const review = await visibleReview(services, c.var.key, c.req.valid('param').id);
      const { items, cursor } = pageOf(
        (await committedDetails(services, review, query.iteration))?.issues ?? [],
        query.cursor,
      );
      return c.json({ issues: items, cursor }, 200);
    },
  );

  app.openapi(
    {
      method: 'get',
      path: '/v1/reviews/{id}/files',
      summary: "List an iteration's files",
      request: { params: ById, query: PageQuery },
      responses: { 200: json(FilePage, 'A page, riskiest first'), ...PROBLEM },
    },
    async (c) => {
      const query = c.req.valid('query');
      const review = await visibleReview(services, c.var.key, c.req.valid('param').id);
      const { items, cursor } = pageOf(
        (await committedDetails(services, review, query.iteration))?.files ?? [],
        query.cursor,
      );
      return c.json({ files: items, cursor }, 200);
    },
  );

  app.openapi(
    {
      method: 'get',
      path: '/v1/reviews/{id}/diff',
      summary: "Get an iteration's diff, with secrets masked",
      request: { params: ById, query: DiffQuery },
      responses: { 200: json(DiffPage, 'A page, in the order of the patch'), ...PROBLEM },
    },
    async (c) => {
      const query = c.req.valid('query');
      const review = await visibleReview(services, c.var.key, c.req.valid('param').id);
      const iteration = await namedIteration(services, review, query.iteration ?? review.current.number);
      const patch = await patches.read(sourceKeys(review, iteration).patch);
      if (!patch)
        throw new WinnowError(
          'not_found',
          `The diff has not been fetched yet, or its ${SOURCE_RETENTION_DAYS} days are over.`,
        );
      return c.json(maskedPage(patch, query), 200);
    },
  );
}
