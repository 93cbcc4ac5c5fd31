import { setImmediate as nextTurn } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { withinBytes } from '../../../local/server/within-bytes.ts';
import { openHarness } from '../../support/harness.ts';
import { manyFiles, patchAdding } from '../../support/patches.ts';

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
