import { readServerUrl, requireToken } from '../../../shared/contracts/api/server-settings.ts';
import { WinnowClient } from '../../../shared/edges/client/client.ts';
import { review } from '../../shared/service/report/fixtures.ts';
import { startScriptedServer } from '../../support/serve.ts';

const SUBMISSION = { repo: 'example.com/a/b', source: { kind: 'patch', patch: '' } };
const servers = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.close();
});

async function connect(answer, options = {}) {
  const server = await startScriptedServer(answer);
  servers.push(server);
  const client = new WinnowClient({ baseUrl: server.url, token: 'secret', retryDelaysMs: [1, 1, 1, 1, 1], ...options });
  return { ...server, client };
}

const json = (response, body) => response.end(JSON.stringify(body));

test('a submission outlasts every kind of blip under one idempotency key, and the next has another', async () => {
  const { client, requests } = await connect((request, response, number) => {
    if (number === 1) request.socket.destroy();
    else if (number <= 5) response.writeHead([429, 502, 503, 504][number - 2]).end();
    else json(response, review(null));
  });
  await client.submit(SUBMISSION);
  await client.resubmit('r1');
  const keys = requests.map(({ headers }) => headers['idempotency-key']);
  expect(keys).toEqual([...Array(6).fill(keys[0]), expect.any(String)]);
  expect(new Set(keys).size).toBe(2);
});

test.each([
  ['a read', (client) => client.list(), 503, 6],
  ['a read', (client) => client.list(), 500, 1],
  ['making a key', (client) => client.createKey({ name: 'ci' }), 503, 1],
  ['making a key', (client) => client.createKey({ name: 'ci' }), 429, 6],
])('%s is tried as often as is safe (%#)', async (_, act, status, attempts) => {
  const { client, requests } = await connect((_, response) => response.writeHead(status).end());
  await expect(act(client)).rejects.toThrow(`busy or down (HTTP ${status})`);
  expect(requests).toHaveLength(attempts);
});

test('an answer that never ends times out', async () => {
  const { client } = await connect((_, response) => response.write('{'), { timeoutMs: 50, retryDelaysMs: [] });
  await expect(client.list()).rejects.toThrow('no answer in');
});

test('a redirect is not followed', async () => {
  const other = await connect((_, response) => response.end());
  const { client } = await connect((_, response) => response.writeHead(307, { location: other.url }).end());
  await expect(client.list()).rejects.toThrow(`a redirect to ${other.url}`);
  expect(other.requests).toEqual([]);
});

test('an upload is retried, and goes without the key', async () => {
  const store = await connect((_, response, number) => response.writeHead(number === 1 ? 503 : 200).end());
  const { client } = await connect((_, response) => json(response, { id: 'u1', url: `${store.url}/signed` }));
  expect(await client.upload('example.com/a/b', Buffer.from('x'))).toBe('u1');
  expect(store.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
});

test.each([
  [200, '<html>'],
  [200, '{"hello":1}'],
  [404, 'Not found'],
])('%i %s is not taken for Winnow', async (status, body) => {
  const { client } = await connect((_, response) => response.writeHead(status).end(body));
  await expect(client.health()).rejects.toThrow(/did not answer as a Winnow server.*WINNOW_URL/);
});

test("a review's issues are gathered from every page of its iteration", async () => {
  const [issue] = review().result.issues;
  const pages = {
    '/v1/reviews/r1': review({ issues: [{ ...issue, id: 'a' }], issuesCursor: '1' }, { id: 'r1', iteration: 2 }),
    '/v1/reviews/r1/issues?iteration=2&cursor=1': { issues: [{ ...issue, id: 'b' }], cursor: '2' },
    '/v1/reviews/r1/issues?iteration=2&cursor=2': { issues: [{ ...issue, id: 'c' }], cursor: null },
  };
  const { client } = await connect((request, response) => json(response, pages[request.url]));
  expect((await client.get('r1')).result).toMatchObject({
    issues: [{ id: 'a' }, { id: 'b' }, { id: 'c' }],
    issuesCursor: null,
  });
});

test.each(['hunter2', 'localhost:7420', 'https://me:hunter2@example.com', 'https://example.com/v1/'])(
  'WINNOW_URL=%s is refused without being quoted',
  (WINNOW_URL) => {
    expect(() => readServerUrl({ WINNOW_URL })).toThrow(/^WINNOW_URL (?!.*hunter2)/);
  },
);

test('a token that is missing or broken is refused without being quoted', () => {
  expect(() => requireToken({ WINNOW_TOKEN: ' ' })).toThrow('WINNOW_TOKEN is not');
  expect(() => requireToken({ WINNOW_TOKEN: 'hunter2\nx' })).toThrow(/^WINNOW_TOKEN holds (?!.*hunter2)/s);
});
