import { setTimeout as sleep } from 'node:timers/promises';
import { APART, openHarness } from '../support/harness.ts';
import { createClock } from '../support/messages-api/clock.ts';
import { manyFiles, patchAdding } from '../support/patches.ts';
import { thinks } from '../support/thinking-model.ts';

/** A read of one file, whose diff takes about this many bytes. */
function readOf(path: string, bytes: number) {
  const lines = Array.from({ length: bytes / 100 }, (_, index) => `+${index + 1}|`.padEnd(99, 'x'));
  return { schemaKeys: ['summaries'], turn: 1, prompt: `<file path="${path}">\n${lines.join('\n')}\n</file>` };
}
const readsOf = (count: number, bytes: number) => Array.from({ length: count }, (_, n) => readOf(`${n}.ts`, bytes));

test('an answer depends on the seed and the request, and not on the order of arrival', () => {
  const reads = readsOf(10, 1000);
  const answers = reads.map(thinks('heavy', 1));
  expect(reads.toReversed().map(thinks('heavy', 1)).toReversed()).toEqual(answers);
  expect(reads.map(thinks('heavy', 2))).not.toEqual(answers);
});

test.each([
  [1000, 1 / 3],
  [60_000, 1],
])('a read of %i bytes raises %d candidates on average', (bytes, mean) => {
  const answers = readsOf(300, bytes).map(thinks('light', 1));
  expect(answers.flatMap(({ json }) => json.candidates).length / 300 / mean).toBeCloseTo(1, 0.4);
});

test('a review takes every answer at the first asking, after two to four rounds of tools', async () => {
  const { review, api, callsTo } = await openHarness({ answer: thinks('light', 1), env: APART });
  const { result } = await review(patchAdding(manyFiles(12, 5)), { maxCost: 2 });

  expect(result.complete).toBe(true);
  expect(result.issues.length).toBeGreaterThan(0);
  expect(new Set(api.calls.map(({ text, turn }) => turn + text)).size).toBe(api.calls.length);
  const verdicts = callsTo('confirm').filter(({ stopReason }) => stopReason === 'end_turn');
  expect(verdicts.filter(({ turn }) => turn < 3 || turn > 5)).toEqual([]);
});

test('the clock runs fast while the model writes, but not while its client runs a tool', async () => {
  const clock = createClock(10_000);
  clock.awaitTools('a conversation');
  const answered = clock.sleep(3600);
  await sleep(50);
  expect(clock.skippedSeconds()).toBe(0);

  clock.toolsRan('a conversation');
  await answered;
  await sleep(50);
  expect(clock.skippedSeconds()).toBeGreaterThan(3590);
  expect(clock.skippedSeconds()).toBeLessThan(3600);
});
