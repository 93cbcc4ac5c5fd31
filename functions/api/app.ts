import { OpenAPIHono } from '@hono/zod-openapi';
import { describeInvalid, WinnowError } from '../../shared/errors.ts';
import type { ApiServices } from '../services.ts';
import { addDecisionRoutes } from './decision-routes.ts';
import { problemResponse } from './problems.ts';
import { addReadRoutes } from './read-routes.ts';
import { addSubmitRoutes } from './submit-routes.ts';

export function createApp(services: ApiServices): OpenAPIHono {
  const app = new OpenAPIHono({
    defaultHook(result) {
      if (!result.success)
        throw new WinnowError('invalid_request', `The request is not valid. ${describeInvalid(result.error)}.`);
    },
  });
  app.onError((error) => problemResponse(error, services.logFault));
  app.notFound((c) =>
    problemResponse(
      new WinnowError('not_found', `There is no route ${c.req.method} ${c.req.path}.`),
      services.logFault,
    ),
  );
  addSubmitRoutes(app, services);
  addReadRoutes(app, services);
  addDecisionRoutes(app, services);
  return app;
}
