import { gunzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { repoKey } from '../../../shared/contracts/ports/blob-keys.ts';
import { patchAdding } from '../../support/patches.ts';
import { until } from '../../support/until.ts';
import { ADMIN_KEY } from '../rig/cloud.ts';
import { API_URL } from '../rig/gateway.ts';
import { freshRepo, requestAdding } from './requests.ts';

export function apiSuite(cloud) {
  const send = (path, init) => cloud.fetch(new Request(API_URL + path, init));

  test('health is open, and reviews need a key', async () => {
    expect(await (await send('/v1/health')).json()).toMatchObject({ status: 'ok' });
    const refused = await send('/v1/reviews');
    expect([refused.status, refused.headers.get('content-type')]).toEqual([401, 'application/problem+json']);
  });

  test('a key is stored hashed, sees only its repositories, and ends when revoked', async () => {
    const { client, clientWith, ended, stored } = cloud;
    const request = requestAdding({ 'a.ts': 'fine' });
    const { id, token } = await client.createKey({ name: 'CI', role: 'submit', repos: request.repo });
    const scoped = clientWith(token);
    const [other] = (await client.list()).reviews;
    const own = await ended(await scoped.submit(request));

    expect((await scoped.list()).reviews.map((review) => review.id)).toEqual([own.id]);
    await expect(scoped.get(other.id)).rejects.toMatchObject({ code: 'not_found' });
    expect(await client.listKeys()).toContainEqual(expect.objectContaining({ id, name: 'CI' }));
    expect(JSON.stringify((await stored()).rows)).not.toContain(token.slice(-20));
    await client.revokeKey(id);
    await expect(scoped.list()).rejects.toMatchObject({ code: 'unauthorized' });
  });

  test('a raw patch sent twice with one Idempotency-Key is one review, which a long poll awaits', async () => {
    const headers = { authorization: `Bearer ${ADMIN_KEY}`, 'content-type': 'text/x-diff', 'idempotency-key': 'once' };
    const init = { method: 'POST', headers, body: patchAdding({ 'a.ts': 'naïve();' }) };
    const path = `/v1/reviews?repo=${freshRepo()}`;
    const first = await send(path, init);
    const { id } = await first.json();
    expect([first.status, first.headers.get('location')]).toEqual([202, `/v1/reviews/${id}`]);
    expect(await (await send(path, init)).json()).toMatchObject({ id, iteration: 1 });

    await until(async () => (await cloud.client.get(id, { wait: 20 })).state === 'approved');
    expect(await cloud.machine.settled()).toHaveLength(1);
  });

  test("usage shows a repository's spending as the model billed it", async () => {
    const { client, ended, model } = cloud;
    const before = model.billedCents();
    const { repo } = await ended(await client.submit(requestAdding({ 'a.ts': 'BUG' })));
    const { repositories } = await client.usage();
    expect(repositories.find((entry) => entry.repo === repo).monthCents).toBeCloseTo(model.billedCents() - before, 1);
  });

  test('lists page through every review, and filter by state and repository', async () => {
    const { client } = cloud;
    const { reviews } = await client.list({ limit: 100 });
    const first = await client.list({ limit: 3 });
    const rest = await client.list({ limit: 100, cursor: first.cursor });
    expect(first.reviews).toHaveLength(3);
    expect([...first.reviews, ...rest.reviews]).toEqual(reviews);

    const [{ state, repo }] = reviews;
    expect((await client.list({ state, limit: 100 })).reviews).toEqual(reviews.filter((one) => one.state === state));
    expect((await client.list({ repo })).reviews).toEqual([reviews[0]]);
  });

  test('a quote calls no model and starts nothing', async () => {
    const { client, model, machine } = cloud;
    const calls = model.calls.length;
    const quote = await client.quote(requestAdding({ 'a.ts': 'fine' }));
    expect(quote.estimate.costCents).toBeGreaterThan(0);
    expect([model.calls.length, await machine.settled()]).toEqual([calls, []]);
  });

  test("the API's bundle serves the web app, compressed", async () => {
    const script = /src="([^"]+)"/.exec(await (await send('/reviews/abc')).text())[1];
    const packed = await send(script, { headers: { 'accept-encoding': 'gzip' } });
    expect(gunzipSync(await packed.arrayBuffer()).toString()).toBe(await (await send(script)).text());
  });

  test('a sent diff reaches its inbox', async () => {
    const { client } = cloud;
    const { repo, source } = requestAdding({ 'a.ts': 'fine' });
    const diff = await client.sendDiff({ repo, source, to: 'release' });
    expect((await client.inbox({ to: 'release' })).items).toMatchObject([{ kind: 'diff', diff }]);
    expect((await client.sentDiffFiles(diff.id)).files[0].hunks[0].lines).toEqual(['+fine']);
  });

  async function leftOf({ id, repo }) {
    const { rows, blobs } = await cloud.stored();
    const partitions = rows.filter(({ pk }) => pk.S.endsWith(id) || pk.S.startsWith(`cache#${repoKey(repo)}`));
    return [...partitions.map(({ pk }) => pk.S), ...blobs.filter((key) => key.includes(repoKey(repo)))];
  }

  test('deleting a review leaves only its tombstone', async () => {
    const { client, ended } = cloud;
    const review = await ended(await client.submit(requestAdding({ 'a.ts': 'BUG' })));
    expect((await leftOf(review)).join()).toMatch(/cache#.*results\/.*uploads\//);

    await client.delete(review.id);
    expect(await leftOf(review)).toEqual([`review#${review.id}`]);
    await expect(client.get(review.id)).rejects.toMatchObject({ code: 'not_found' });
  });

  test('so does deleting one just before a reviewer writes to the cache', async () => {
    const { client, hooks, machine } = cloud;
    const submitted = client.submit(requestAdding({ 'a.ts': 'fine' }));
    hooks.beforeCall = async ({ input }) => {
      if (!input?.Item?.pk.S.startsWith('cache#')) return;
      hooks.beforeCall = undefined;
      await client.delete((await submitted).id);
    };
    const review = await submitted;

    expect(await machine.settled()).toMatchObject([{ status: 'SUCCEEDED' }]);
    expect(await leftOf(review)).toEqual([`review#${review.id}`]);
  });
}
