import type { OpenAPIHono } from '@hono/zod-openapi';
import { CancelRequest, DecisionRequest } from '../../shared/api/requests.ts';
import { Review } from '../../shared/api/responses.ts';
import type { ApiServices } from '../services.ts';
import { found, ReviewService } from './review-service.ts';
import { ById, body, json, PROBLEM } from './route-parts.ts';
import { reviewView } from './views.ts';

const DECIDED = { 200: json(Review, 'The review after the decision'), ...PROBLEM };

export function addDecisionRoutes(app: OpenAPIHono, services: ApiServices): void {
  const reviews = new ReviewService(services);

  app.openapi(
    {
      method: 'post',
      path: '/v1/reviews/{id}/cancel',
      summary: 'Cancel a review',
      request: { params: ById, body: body(CancelRequest, false) },
      responses: DECIDED,
    },
    async (c) => {
      const { by = null, reason = null } = c.req.valid('json');
      const review = await reviews.decide(c.req.valid('param').id, { action: 'cancel', by, reason });
      return c.json(await reviewView(services, review), 200);
    },
  );

  for (const action of ['approve', 'reject'] as const) {
    app.openapi(
      {
        method: 'post',
        path: `/v1/reviews/{id}/${action}`,
        summary: `Decide to ${action} a review that requested changes`,
        request: { params: ById, body: body(DecisionRequest) },
        responses: DECIDED,
      },
      async (c) => {
        const { by = null, reason, iteration } = c.req.valid('json');
        const review = await reviews.decide(c.req.valid('param').id, { action, by, reason }, iteration);
        return c.json(await reviewView(services, review), 200);
      },
    );
  }

  app.openapi(
    {
      method: 'delete',
      path: '/v1/reviews/{id}',
      summary: 'Delete a review and all that belongs to it',
      request: { params: ById },
      responses: { 204: { description: 'Deleted' }, ...PROBLEM },
    },
    async (c) => {
      const { id } = c.req.valid('param');
      const review = await reviews.store.get(id);
      // This also finishes an earlier deletion that was interrupted.
      await reviews.store.delete(id);
      found(id, review);
      return c.body(null, 204);
    },
  );
}
