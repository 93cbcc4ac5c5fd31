import { once } from 'node:events';
import { request } from 'node:http';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startServe } from '../../support/serve.ts';
import { winnowIn } from '../../support/winnow-in.ts';

let server;
beforeAll(async () => {
  server = await startServe({ WINNOW_ALLOWED_HOSTS: 'Winnow.example.com' });
});
afterAll(() => server.stop());

/** fetch would neither send these headers nor leave the path as it is. */
async function statusOf(path, headers = {}) {
  const { hostname, port } = new URL(server.url);
  const [response] = await once(request({ hostname, port, path, headers, agent: false }).end(), 'response');
  response.resume();
  return response.statusCode;
}

test('every page is the app, without a key and under a strict policy', async () => {
  const page = await fetch(`${server.url}/reviews/abc/files/a.ts`);
  expect(Object.fromEntries(page.headers)).toMatchObject({
    'content-type': 'text/html; charset=utf-8',
    'cache-control': 'no-cache',
    'x-content-type-options': 'nosniff',
    'content-security-policy': expect.stringMatching(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/),
  });
  expect(page.headers.get('content-security-policy')).not.toContain('unsafe');
  expect(await page.text()).toContain('<div id="root">');
});

test('the files that the page names are cached for good, and compressed for those who ask', async () => {
  const paths = (await (await fetch(server.url)).text()).match(/\/assets\/[^"]+/g);
  expect(paths.length).toBeGreaterThan(1);
  for (const path of paths) {
    const get = (coding) => fetch(server.url + path, { headers: { 'accept-encoding': coding } });
    const [packed, plain] = [await get('br, gzip'), await get('gzip;q=0')];
    expect([packed, plain].map(({ headers }) => headers.get('content-encoding'))).toEqual(['gzip', null]);
    expect(packed.headers.get('cache-control')).toContain('immutable');
    expect(await packed.text()).toBe(await plain.text());
  }
});

test('the app stands in for no missing file or route, and API answers are not cached', async () => {
  for (const path of ['/assets/gone-AAAA.js', '/assets/..%2f..%2fwinnow.js', '/assets/%2e%2e%5cwinnow.js']) {
    expect([path, await statusOf(path)]).toEqual([path, 404]);
  }
  expect((await fetch(`${server.url}/reviews`, { method: 'POST' })).status).toBe(404);
  const headers = { authorization: `Bearer ${server.env.WINNOW_TOKEN}` };
  const answer = await fetch(`${server.url}/v1/nothing`, { headers });
  expect([answer.status, answer.headers.get('cache-control')]).toEqual([404, 'no-store']);
});

test.each([
  [{ host: 'localhost:7420', origin: 'http://localhost:7420' }, 200],
  [{ host: '[::1]:7420' }, 200],
  [{ host: 'winnow.example.com', origin: 'https://winnow.example.com' }, 200],
  [{ origin: 'https://winnow.example.com' }, 200],
  [{ host: 'other.example.com' }, 403],
  [{ host: '127.0.0.1.example.com' }, 403],
  [{ origin: 'https://other.example.com' }, 403],
  [{ host: 'localhost:7420', origin: 'http://localhost:3000' }, 403],
  [{ origin: 'null' }, 403],
])('a request with %j gets %i', async (headers, status) => {
  expect([await statusOf('/', headers), await statusOf('/v1/health', headers)]).toEqual([status, status]);
});

test('an allowed host that is not a bare name stops the server from starting', async () => {
  const outcome = await winnowIn(undefined, { WINNOW_ALLOWED_HOSTS: 'https://a.example.com' }).run('serve --port 0');
  expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining('WINNOW_ALLOWED_HOSTS must') });
});

test('the server prints its address, its key and a link that signs in', async () => {
  const { url, env, stop } = await startServe();
  expect((await stop()).stdout).toBe(`${url}\n${env.WINNOW_TOKEN}\n${url}/#key=${env.WINNOW_TOKEN}\n`);
});
