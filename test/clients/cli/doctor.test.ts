import { createRepository } from '../../support/repository.ts';
import { startScriptedServer } from '../../support/serve.ts';
import { winnowIn } from '../../support/winnow-in.ts';

let models;
beforeAll(async () => {
  models = await startScriptedServer(({ headers }, response) => {
    const status = headers.authorization === 'Bearer good-key' ? 200 : 401;
    response.writeHead(status, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ error: { message: headers.authorization } }));
  });
});
afterAll(() => models.close());

const named = ({ checks }, wanted) => checks.filter(({ status }) => status === wanted).map(({ name }) => name);

test('a sound set-up passes, and its key is tried by a free call', async () => {
  const env = { ANTHROPIC_API_KEY: 'good-key', ANTHROPIC_BASE_URL: models.url };
  const report = await winnowIn(createRepository({ '.winnow.yml': 'maxCost: 2\n' }).dir, env).json('doctor');
  expect(report).toMatchObject({ status: 0, ok: true });
  expect(named(report, 'ok')).toHaveLength(8);
  expect(models.requests.map(({ method, url }) => `${method} ${url}`)).toEqual(['GET /v1/models?limit=1']);
});

test('every fault is reported at once, and no key is printed', async () => {
  const { dir } = createRepository({ '.winnow.yml': 'maxCost: plenty\n' });
  const report = await winnowIn(dir, {
    ANTHROPIC_API_KEY: 'wrong-key',
    ANTHROPIC_BASE_URL: models.url,
    WINNOW_HOME: `${dir}/.winnow.yml/data`,
    WINNOW_PRICES: 'cheap',
    WINNOW_GIT_TOKENS: 'wrong-key',
  }).json('doctor');
  expect(report.status).toBe(2);
  expect(named(report, 'failed')).toEqual(['Settings', 'Data folder', 'Prices', 'Policy', 'Model']);
  expect(JSON.stringify(report)).not.toContain('wrong-key');
});

test('with WINNOW_URL, a server that is not Winnow fails', async () => {
  const report = await winnowIn(undefined, { WINNOW_URL: models.url }).json('doctor');
  expect([report.status, named(report, 'failed')]).toEqual([2, ['Server']]);
});
