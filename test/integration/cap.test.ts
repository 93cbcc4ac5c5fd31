import { expect, test } from '@jest/globals';
import { APART, openHarness } from '../support/harness.ts';
import { manyFiles, patchAdding } from '../support/patches.ts';
import { ANSWERS, scripted, shownPaths } from '../support/scripted-model.ts';
import { thinks } from '../support/thinking-model.ts';

const MIXED = patchAdding({
  ...manyFiles(60, 40, (index) => `docs/page${index}.md`),
  ...manyFiles(200, 40),
  ...manyFiles(2, 30, (index) => `auth/f${index}.ts`),
});

test.each([1, 5, 40])('a $0.30 cap is put to use, riskiest files first, with %i reviewers', async (parallel) => {
  const { review, api } = await openHarness({ latencyMs: 5 });
  const { result } = await review(MIXED, { maxCost: 0.3, parallel });
  const read = result.files.filter(({ disposition }) => disposition === 'reviewed');

  expect(api.billedCents()).toBeGreaterThan(15);
  expect(read.length).toBeGreaterThan(60);
  expect(read.filter((file) => file.class === 'critical')).toHaveLength(2);
  expect(read.filter((file) => file.class === 'minor')).toEqual([]);
  expect(result).toMatchObject({ assessment: 'needs_discussion', complete: false });
});

test('a $0.20 cap reads the critical files even when every call bills all of max_tokens', async () => {
  const { review } = await openHarness({ billAllOutput: true, latencyMs: 5 });
  const { result } = await review(MIXED, { maxCost: 0.2, parallel: 40 });
  expect(result.files.slice(0, 3)).toMatchObject([
    { class: 'critical', disposition: 'reviewed' },
    { class: 'critical', disposition: 'reviewed' },
    { class: 'important', disposition: 'reviewed' },
  ]);
});

test('a finding in the riskiest file is confirmed before lesser files use up the cap', async () => {
  const { review } = await openHarness({
    answer: scripted({ read: (call) => ({ ...ANSWERS.read(call), delayMs: call.prompt.includes('BUG') ? 300 : 0 }) }),
  });
  const { result } = await review(patchAdding({ 'auth/a.ts': 'BUG', ...manyFiles(300, 40) }), {
    maxCost: 0.2,
    parallel: 10,
  });
  expect(result.issues).toMatchObject([{ path: 'auth/a.ts' }]);
});

test('a larger cap pays only for the files that are left', async () => {
  const { review, client, ended, api } = await openHarness();
  const first = await review(MIXED, { maxCost: 0.2 });
  const firstCalls = api.calls.length;
  const second = await ended(await client.resubmit(first.id, { maxCost: 2 }));

  const readBefore = first.result.files.filter(({ disposition }) => disposition === 'reviewed').map(({ path }) => path);
  expect(
    api.calls
      .slice(firstCalls)
      .flatMap(shownPaths)
      .filter((path) => readBefore.includes(path)),
  ).toEqual([]);
  expect(second).toMatchObject({ state: 'approved', result: { filesReviewed: 262 } });
});

test('the quote calls no model, and agrees with the bill, with what is read and with the cost to finish', async () => {
  const { review, client, api } = await openHarness({ answer: thinks('heavy', 1), bytesPerToken: 2.5 });
  const patch = patchAdding(manyFiles(100, 40));
  const options = { maxCost: 0.5, parallel: 1 };
  const quote = await client.quote({ repo: 'r', source: { kind: 'patch', patch }, ...options });
  expect(api.calls).toEqual([]);
  expect(await client.list()).toEqual({ reviews: [], cursor: null });
  const [, whole] = /would end this review early. The whole would cost about \$([\d.]+),/.exec(quote.notes.join());

  const { result } = await review(patch, options);
  const read = (files) => files.filter(({ disposition }) => disposition === 'reviewed').length;
  expect(Math.abs(quote.estimate.costCents / api.billedCents() - 1)).toBeLessThan(1 / 3);
  expect(Math.abs((api.billedCents() + result.costToFinishCents) / (100 * whole) - 1)).toBeLessThan(1 / 3);
  // One check more or fewer decides whether a whole unit is read.
  expect(Math.abs(Math.log2(read(quote.files) / read(result.files)))).toBeLessThan(1.5);
});

test('a model with no known price is refused until one is stated', async () => {
  const { submit } = await openHarness();
  await expect(submit(patchAdding({ 'a.ts': 'x' }), { model: 'mystery' })).rejects.toThrow(
    'WINNOW_PRICES="mystery=INPUT/OUTPUT"',
  );

  const stated = await openHarness({ env: { WINNOW_PRICES: 'mystery=3/15' } });
  const quote = await stated.client.quote({ repo: 'r', source: { kind: 'patch', patch: MIXED }, model: 'mystery' });
  expect(quote.estimate.costCents).toBeGreaterThan(0);
});

test('large rule files are written to the prompt cache once, before the fan-out', async () => {
  const { review, callsTo, api } = await openHarness({ latencyMs: 30, env: APART });
  // Loads the SDK, which would otherwise use up the other units' short wait.
  await review(patchAdding({ 'a.ts': 'x' }));
  api.calls.length = 0;
  const config = `principles:\n${Array.from({ length: 40 }, (_, index) => `  - Rule ${index} ${'says much '.repeat(25)}`).join('\n')}`;
  await review(patchAdding(manyFiles(5, 3, (index) => `auth/f${index}.ts`)), { config });
  expect(callsTo('read').map(({ usage }) => usage.cacheWrite > 0)).toEqual([true, false, false, false, false]);
});
