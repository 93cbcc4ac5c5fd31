// A stand-in GitHub, at Enterprise Server's paths: REST under /api/v3 and GraphQL at /api/graphql.
import type { HostDouble, HostDoubleOptions } from '../host-double.ts';
import { createModel } from '../host-model/model.ts';
import { matchRoute, Refusal, serveHost } from '../host-model/serve.ts';
import { appRoutes, appSettings, isAppJwt } from './app.ts';
import { githubDeliveries, WEBHOOK_SECRET } from './deliveries.ts';
import { checkRequest } from './description.ts';
import { graphqlRefusal, routeGraphql } from './graphql.ts';
import { restRoutes } from './rest.ts';
import { githubViews } from './views.ts';

const TOKEN = 'dummy-github-token';
const FORBIDDEN = 'Resource not accessible by integration';

export async function startGithub(options: HostDoubleOptions = {}): Promise<HostDouble> {
  const { path = 'acme/shop', auth = 'app' } = options;
  const model = createModel(options.files, (number) => `refs/pull/${number}/head`);
  const views = githubViews(path, auth, () => double.remote);
  const routes = { ...restRoutes(model, views, auth), ...appRoutes(path, TOKEN) };

  function route({ method, url, headers, body }) {
    const demand = (isSignedIn) => {
      if (!isSignedIn) throw new Refusal(401, 'Bad credentials');
    };
    const hasToken = headers.authorization?.replace(/^(token|bearer) /i, '') === TOKEN;
    if (method === 'POST' && url.pathname === '/api/graphql') {
      demand(hasToken);
      return routeGraphql(model, views, body);
    }
    const match = matchRoute(routes, method, url.pathname.replace(/^\/api\/v3/, ''));
    if (!match) throw new Error(`No route for ${method} ${url.pathname}.`);
    const { key, params, write, run, takesJwt } = match;
    checkRequest(key, { ...Object.fromEntries(url.searchParams), ...params }, body);
    demand(takesJwt ? isAppJwt(headers.authorization) : hasToken);
    if (params.owner && `${params.owner}/${params.repo}` !== path) throw new Refusal(404, 'Not Found');
    return { write, run: () => run({ params, body, url }) };
  }

  const double = await serveHost(model, {
    repo: { kind: 'github', path },
    gitToken: TOKEN,
    announce: githubDeliveries(views),
    route,
    rateLimited: (seconds) => new Refusal(403, 'You have exceeded a secondary rate limit.', { 'retry-after': seconds }),
    forbidden: (write) => (write === 'resolve' ? graphqlRefusal('FORBIDDEN', FORBIDDEN) : new Refusal(403, FORBIDDEN)),
  });
  const users = Object.entries(views.accounts).map(([role, { id, login }]) => [role, { id: String(id), login }]);
  return {
    ...double,
    users: Object.fromEntries(users),
    settings: {
      WINNOW_GITHUB_URL: `${double.url}/api/v3`,
      WINNOW_GITHUB_WEBHOOK_SECRET: WEBHOOK_SECRET,
      ...(auth === 'app' ? appSettings() : { WINNOW_GITHUB_TOKEN: TOKEN }),
    },
  };
}
