import { setImmediate as nextTurn } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { WritePacer, withinBytes } from '../../../local/server/pacing.ts';
import { openHarness } from '../../support/harness.ts';
import { manyFiles, patchAdding } from '../../support/patches.ts';

test('writes go on in order, one each turn, and more after many reads', async () => {
  const pacer = new WritePacer();
  const passed = [];
  for (const write of [1, 2, 3, 4, 5, 6]) pacer.awaitTurn().then(() => passed.push(write));
  await nextTurn();
  expect(passed).toEqual([1]);
  for (let read = 0; read < 8; read++) pacer.noteRead();
  await nextTurn();
  expect(passed).toEqual([1, 2, 3, 4]);
  await nextTurn();
  expect(passed).toEqual([1, 2, 3, 4, 5]);
});

test('a large body waits for room, a small one passes it, and a failure makes room', async () => {
  const holding = withinBytes(10);
  const begun = [];
  const failures = [];
  const hold = (bytes) =>
    holding(bytes, () => new Promise((_, fail) => begun.push(bytes) && failures.push(fail))).catch(() => {});
  const first = hold(8);
  for (const bytes of [7, 2]) hold(bytes);
  await nextTurn();
  expect(begun).toEqual([8, 2]);
  failures[0](new Error('The client went away.'));
  await first;
  expect(begun).toEqual([8, 2, 7]);
});

test('a status that was just read shows a dismissal and a deletion at once', async () => {
  const { review, client, http } = await openHarness();
  const { id, result } = await review(patchAdding({ 'a.ts': 'run(); // BUG' }));
  await http('PATCH', `/v1/reviews/${id}/issues/${result.issues[0].id}`, {
    body: { status: 'dismissed', reason: 'Meant' },
  });
  expect((await client.get(id)).result.issues.map(({ status }) => status)).toEqual(['dismissed']);
  await http('DELETE', `/v1/reviews/${id}`);
  expect((await http('GET', `/v1/reviews/${id}`)).status).toBe(404);
});

test('a quote is compressed for a client that accepts it, and only then', async () => {
  const { runtime, client } = await openHarness();
  const patch = patchAdding(manyFiles(200, 1, (index) => `${'services/billing/'.repeat(12)}f${index}.ts`));
  const request = { source: { kind: 'patch', patch } };
  const headers = { 'content-type': 'application/json', 'accept-encoding': 'gzip, deflate' };
  const response = await runtime.fetch(
    new Request('http://embedded/v1/quotes', { method: 'POST', headers, body: JSON.stringify(request) }),
  );
  const packed = Buffer.from(await response.arrayBuffer());
  const text = gunzipSync(packed).toString();
  expect(response.headers.get('content-encoding')).toBe('gzip');
  expect(JSON.parse(text)).toEqual(await client.quote(request));
  expect(packed.length).toBeLessThan(text.length / 5);
});
