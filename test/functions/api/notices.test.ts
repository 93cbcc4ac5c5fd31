import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, expect, test } from '@jest/globals';
import { parseAllowList, requireAllowed } from '../../../shared/service/deployment/allow-list.ts';
import { openHarness } from '../../support/harness.ts';
import { patchAdding } from '../../support/patches.ts';
import { scripted } from '../../support/scripted-model.ts';
import { until } from '../../support/until.ts';

const FLAWED = patchAdding({ 'a.ts': 'BUG' });
const secret = 'a-shared-signing-secret';
let server;
afterEach(() => server?.close().closeAllConnections());

/** @param answers Each is a status, or a status and a location. After the last, 204. */
async function setUp(answers = [], options = {}) {
  const received = [];
  server = createServer(async (request, response) => {
    received.push({
      path: request.url,
      headers: request.headers,
      body: Buffer.concat(await request.toArray()).toString(),
    });
    const [status, location] = [answers[received.length - 1] ?? 204].flat();
    response.writeHead(status, location ? { location } : {}).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const announced = [];
  const harness = await openHarness({
    ...options,
    env: { WINNOW_ALLOWED_CALLBACKS: `${origin}/hooks`, WINNOW_DAILY_CAP: '1', ...options.env },
    adapt: (services) => ({ ...services, announce: async (notice, capUsed) => announced.push({ ...notice, capUsed }) }),
  });
  return { ...harness, received, announced, origin, callback: { url: `${origin}/hooks/ci`, secret } };
}

test('the end of an iteration and a decision each send one signed notice', async () => {
  const { review, client, ended, callback, received, announced, api } = await setUp();
  const first = await review(FLAWED, { callback });
  expect(JSON.stringify(await ended(await client.approve(first.id, { reason: 'Known' })))).not.toContain(secret);

  const notices = received.map(({ body }) => JSON.parse(body));
  expect(notices).toMatchObject([
    { reviewId: first.id, state: 'changes_requested', decided: false, openIssues: 1 },
    { reviewId: first.id, state: 'approved', decided: true },
  ]);
  expect(announced).toMatchObject(notices);
  expect(announced[0].capUsed).toBeCloseTo(api.billedCents() / 100, 4);
  const [, time, signature] = /^t=(\d+),v1=(\w+)$/.exec(received[0].headers['winnow-signature']);
  expect(signature).toBe(createHmac('sha256', secret).update(`${time}.${received[0].body}`).digest('hex'));
});

test('a cancellation and a failure each send one notice, and a superseded iteration none', async () => {
  const { submit, client, ended, callback, announced, api } = await setUp([], {
    answer: scripted({ read: () => ({ fault: 'hang' }) }),
  });
  await submit(FLAWED, { callback });
  const { id } = await submit(FLAWED, { callback });
  await until(() => api.calls.length > 0);
  await ended(await client.cancel(id));
  await ended(
    await client.resubmit(id, {
      source: { kind: 'upload', patch: await client.upload('example.com/acme/shop', Buffer.from('no')) },
    }),
  );
  expect(announced).toMatchObject([
    { iteration: 2, state: 'cancelled', error: null },
    { iteration: 3, state: 'cancelled', error: { code: 'invalid_patch' } },
  ]);
});

test.each([
  ['is retried under one id until it is taken', [503, 429], ['/hooks/ci', '/hooks/ci', '/hooks/ci']],
  ['is given up after six attempts', Array(9).fill(500), Array(6).fill('/hooks/ci')],
  ['is not retried when it is refused', [400], ['/hooks/ci']],
  ['follows a redirect within the allow-list', [[307, '/hooks/moved']], ['/hooks/ci', '/hooks/moved']],
  ['does not follow a redirect out of the allow-list', [[307, '/private']], ['/hooks/ci']],
])('a callback %s', async (_, answers, paths) => {
  const { review, callback, received } = await setUp(answers);
  expect((await review(FLAWED, { callback })).state).toBe('changes_requested');
  expect(received.map(({ path }) => path)).toEqual(paths);
  expect(new Set(received.map(({ headers }) => headers['winnow-delivery'])).size).toBe(1);
});

test('a callback outside the allow-list is refused, and nothing is stored', async () => {
  const { submit, client, origin } = await setUp();
  await expect(submit(FLAWED, { callback: { url: `${origin}/other`, secret } })).rejects.toThrow(
    'WINNOW_ALLOWED_CALLBACKS',
  );
  expect((await client.list()).reviews).toEqual([]);
});

test.each([
  ['https://git.example/acme/shop.git', true],
  ['https://GIT.example:443/acme/shop', true],
  ['https://git.example/solo/repo.git/info/refs', true],
  ['https://git.example/solo/repo2', false],
  ['https://git.example/acme-evil/shop', false],
  ['https://git.example/acme/../other/shop', false],
  ['https://git.example/acme/..%2fother', false],
  ['https://git.example.evil.example/acme/shop', false],
  ['https://git.example@evil.example/acme/shop', false],
  ['https://git.example:8443/acme/shop', false],
  ['http://git.example/acme/shop', false],
  ['file:///acme/shop', false],
])('the allow-list takes %s: %s', (address, expected) => {
  const check = () =>
    requireAllowed(parseAllowList('https://git.example/acme/, https://git.example/solo/repo', 'LIST'), address);
  if (expected) expect(check().origin).toBe('https://git.example');
  else expect(check).toThrow(expect.objectContaining({ code: 'address_not_allowed' }));
});
