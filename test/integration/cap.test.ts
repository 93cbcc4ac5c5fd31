import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { APART, openHarness } from '../support/harness.ts';
import { manyFiles, patchAdding } from '../support/patches.ts';
import { ANSWERS, passOf, scripted, shownPaths } from '../support/scripted-model.ts';
import { thinks } from '../support/thinking-model.ts';

const FAULTS = [
  'rate_limit',
  'overloaded',
  'server_error',
  'gateway_timeout',
  'mid_stream_overload',
  'drop',
  'garbage',
];
const mishap = fc.oneof(
  { weight: 6, arbitrary: fc.record({ delayMs: fc.integer({ min: 0, max: 15 }) }) },
  fc.record({ fault: fc.constantFrom(...FAULTS), retryAfter: fc.constant(0) }),
  fc.record({ stopReason: fc.constantFrom('max_tokens', 'refusal') }),
  fc.constant({ noUsage: true }),
);

test('no run is billed over its cap, and none reports less than its bill', async () => {
  const seen = { capBound: 0, toolTurns: 0, mostInFlight: 0 };
  const scenario = fc.record({
    parallel: fc.oneof(fc.integer({ min: 1, max: 40 }), fc.constantFrom(1, 40)),
    capCents: fc.oneof(fc.integer({ min: 1, max: 60 }), fc.integer({ min: 60, max: 400 })),
    files: fc.integer({ min: 1, max: 48 }),
    lines: fc.constantFrom(2, 40, 250),
    bytesPerToken: fc.constantFrom(1, 3.5),
    type: fc.constantFrom('full', 'security'),
    mishaps: fc.array(mishap, { minLength: 5, maxLength: 30 }),
  });
  const property = fc.asyncProperty(
    scenario,
    async ({ parallel, capCents, files, lines, bytesPerToken, type, mishaps }) => {
      const answer = (call) => {
        const extra = mishaps[call.number % mishaps.length];
        if ('fault' in extra) return extra;
        const asksTool = passOf(call) === 'confirm' && call.turn < 3;
        const usual = asksTool
          ? { toolCalls: [{ name: 'read_diff', input: { path: shownPaths(call)[0] } }] }
          : ANSWERS[passOf(call)](call);
        return { ...usual, ...extra };
      };
      const { review, api, close } = await openHarness({ answer, billAllOutput: true, bytesPerToken });
      const sources = Object.entries(manyFiles(files, lines, (index) => `auth/f${index}.ts`));
      const patch = patchAdding(
        Object.fromEntries(sources.map(([path, text], index) => [path, index % 4 ? text : `${text}BUG 漢字\n`])),
      );

      const { result } = await review(patch, { parallel, type, maxCost: capCents / 100 });

      expect(api.billedCents()).toBeLessThanOrEqual(capCents);
      expect(result.usage.costCents).toBeLessThanOrEqual(capCents);
      expect(result.usage.costCents).toBeGreaterThanOrEqual(api.billedCents() - 1e-9);
      expect(api.maxInFlight).toBeLessThanOrEqual(parallel + 1);
      expect(result.assessment).not.toBe('approve');
      expect(api.rejected).toEqual([]);
      seen.capBound += Number(result.files.some(({ reason }) => reason === 'cap reached'));
      seen.toolTurns += api.calls.filter(({ turn }) => turn > 1).length;
      seen.mostInFlight = Math.max(seen.mostInFlight, api.maxInFlight);
      await close();
    },
  );
  const allAtOnce = {
    parallel: 40,
    capCents: 300,
    files: 48,
    lines: 2,
    bytesPerToken: 1,
    type: 'full',
    mishaps: [{ delayMs: 400 }],
  };
  await fc.assert(property, {
    seed: 20261225,
    numRuns: 20,
    endOnFailure: true,
    examples: [[allAtOnce]],
  });
  expect(seen.capBound).toBeGreaterThan(5);
  expect(seen.toolTurns).toBeGreaterThan(5);
  expect(seen.mostInFlight).toBeGreaterThan(10);
});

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
  expect(result.notes.join()).toContain('cap is too small');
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
