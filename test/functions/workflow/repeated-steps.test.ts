// Steps that overlap with themselves, or meet a store that is busy for a while.
import { expect, test } from '@jest/globals';
import { runStep } from '../../../functions/workflow/steps.ts';
import { WinnowError } from '../../../shared/core/base/errors.ts';
import { APART, openHarness } from '../../support/harness.ts';
import { patchAdding } from '../../support/patches.ts';
import { scripted } from '../../support/scripted-model.ts';

/** Holds back the first blob whose key matches, until `release` is called. */
function holdingFirstPut(pattern) {
  const gate = { isUsed: false };
  gate.reached = new Promise((resolve) => {
    gate.reach = resolve;
  });
  gate.adapt = (services) => ({
    ...services,
    blobs: {
      ...services.blobs,
      async put(key, bytes) {
        if (pattern.test(key) && !gate.isUsed) {
          gate.isUsed = true;
          await new Promise((release) => gate.reach(release));
        }
        await services.blobs.put(key, bytes);
      },
    },
  });
  return gate;
}

test('a slow run of Prepare does not replace the plan of the run that finished first', async () => {
  const gate = holdingFirstPut(/plan\.json$/);
  const { submit, ended, services } = await openHarness({ adapt: gate.adapt });
  const { id } = await submit(patchAdding({ 'a.ts': 'fine' }));
  const release = await gate.reached;
  // With no model this run plans otherwise, as one does that finds more in the cache.
  await runStep('prepare', { ...services, hasModel: false }, { reviewId: id, iteration: 1 });
  release();
  const { result } = await ended({ id });
  expect(result.files).toMatchObject([{ disposition: 'unreviewed', reason: 'no model' }]);
});

test('a slow run of Synthesize does not replace a result that has been committed', async () => {
  const gate = holdingFirstPut(/draft-|^results/);
  const answer = scripted({ synthesize: (call) => (call.number === 3 ? { fault: 'too_large' } : undefined) });
  const { submit, ended, services } = await openHarness({ adapt: gate.adapt, answer, env: APART });
  const { id } = await submit(patchAdding({ 'a.ts': 'fine', 'b.ts': 'fine' }));
  const release = await gate.reached;
  const ref = { reviewId: id, iteration: 1 };
  await runStep('synthesize', services, { ...ref, plan: await runStep('prepare', services, ref) });
  await runStep('conclude', services, ref);
  release();
  const { state, result } = await ended({ id });
  expect([state, result.notes.filter((note) => note.includes('incomplete'))]).toEqual(['approved', []]);
});

test('a dismissal that is undone after Synthesize has read it does not approve the change', async () => {
  const gate = holdingFirstPut(/^results.*2\.json$/);
  const { review, ended, client, http } = await openHarness({ adapt: gate.adapt });
  const { id, result } = await review(patchAdding({ 'a.ts': 'BUG();' }));
  const issue = `/v1/reviews/${id}/issues/${result.issues[0].id}`;
  await http('PATCH', issue, { body: { status: 'dismissed' } });
  await client.resubmit(id, {});
  const release = await gate.reached;
  await http('PATCH', issue, { body: { status: 'open' } });
  const meanwhile = await http('GET', `/v1/reviews/${id}/issues`);
  release();
  expect([meanwhile.body.issues[0].status, (await ended({ id })).state]).toEqual(['open', 'changes_requested']);
});

test('a verdict outlasts a store that is busy for three attempts', async () => {
  let refusals = 3;
  const adapt = (services) => ({
    ...services,
    table: {
      ...services.table,
      async put(row, version) {
        if (row.data.value?.state === 'approved' && refusals-- > 0) throw new WinnowError('storage_busy', 'Locked.');
        return services.table.put(row, version);
      },
    },
  });
  const { review } = await openHarness({ adapt });
  expect((await review(patchAdding({ 'a.ts': 'fine' }))).state).toBe('approved');
});

test('a store that throttles past its retries gives the caller a 503 with Retry-After', async () => {
  const throttled = Object.assign(new Error('Rate exceeded'), { name: 'ProvisionedThroughputExceededException' });
  const adapt = (services) => ({ ...services, table: { ...services.table, get: () => Promise.reject(throttled) } });
  const { http } = await openHarness({ adapt });
  const { status, headers, body } = await http('GET', '/v1/reviews/0123456789ab');
  expect([status, headers.get('retry-after'), body.code]).toEqual([503, '2', 'storage_busy']);
});
