import { expect, test } from '@jest/globals';
import { hold, openLedger, rule, settle, tighten, usageOf } from '../../../../shared/pipeline/budget/ledger.ts';
import { costOf, dollarsToMicro, priceList, priceOf } from '../../../../shared/pipeline/budget/prices.ts';

const price = priceOf(priceList(), 'claude-sonnet-5-6');
/** Its worst case is 22,000 for the prompt and 44,000 for the answer, with the surcharge. */
const claim = (spender) => ({
  spender,
  price,
  bound: { input: 10_000, cacheWrite: 0 },
  maxTokens: 4000,
  leastTokens: 1000,
});
const ledger = (cap, changes = {}) => ({
  ...openLedger({ cap, setAside: 0, needs: [33_000, 33_000], coldUntil: 0, filesDone: 0, filesTotal: 2 }),
  ...changes,
});
const inFlight = (base, until) => hold(base, 'a', { spender: 0, amount: 60_000, until });

test('with nothing in flight, max_tokens shrinks to fit, down to the least that is useful', () => {
  expect(rule(ledger(49_500), claim(0), 0, false)).toMatchObject({ kind: 'grant', maxTokens: 2500, amount: 49_500 });
  expect(rule(ledger(32_999), claim(0), 0, false)).toEqual({ kind: 'deny' });
});

test('a claim waits while a live call may refund, and not for one that cannot be running any more', () => {
  const held = inFlight(ledger(80_000, { needs: [null, 60_000] }), 100);
  expect(rule(held, claim(1), 99, false)).toEqual({ kind: 'wait' });
  expect(rule(held, claim(1), 101, false)).toEqual({ kind: 'deny' });
});

test('room is kept for a riskier unit until it finishes or stalls', () => {
  expect(rule(ledger(60_000), claim(1), 0, false)).toEqual({ kind: 'wait' });
  expect(rule(ledger(60_000), claim(1), 0, true).kind).toBe('grant');
  expect(rule(ledger(60_000, { needs: [null, 33_000] }), claim(1), 0, false).kind).toBe('grant');
});

test('a hold that is tightened makes room for a claim that waited', () => {
  const held = inFlight(ledger(80_000), 100);
  expect(rule(held, claim(1), 0, false)).toEqual({ kind: 'wait' });
  expect(rule(tighten(held, 'a', 40_000), claim(1), 0, false).kind).toBe('grant');
});

test('a call is the last if a typical answer would leave too little for another', () => {
  expect([67_999, 68_000].map((cap) => rule(ledger(cap), claim(0), 0, false).isLast)).toEqual([true, false]);
});

test('nobody calls during a pause', () => {
  const paused = ledger(100_000, { pausedUntil: 100 });
  expect([99, 100].map((now) => rule(paused, claim(0), now, false).kind)).toEqual(['wait', 'grant']);
});

test('only synthesis can spend what is set aside', () => {
  const setAside = ledger(70_000, { setAside: 60_000 });
  expect(rule(setAside, claim(0), 0, false)).toEqual({ kind: 'deny' });
  expect(rule(setAside, claim('synthesis'), 0, false)).toMatchObject({ kind: 'grant', maxTokens: 4000 });
});

test('an attempt counts at its worst case until it is settled, and is settled once', () => {
  const held = inFlight(ledger(100_000), 0);
  expect(usageOf(held, 0).costCents).toBe(6);
  const settled = settle(held, 'a', 1234, null);
  expect(usageOf(settled, 0).costCents).toBe(0.1234);
  expect(settle(settled, 'a', 1234, null)).toBeUndefined();
});

test('every token of a long Haiku prompt costs five times as much', () => {
  const haiku = priceOf(priceList(), 'claude-haiku-5-5');
  const usage = (input) => ({ input, cacheWrite: 0, cacheRead: 0, output: 1000 });
  expect([costOf(haiku, usage(100_000)), costOf(haiku, usage(200_000))]).toEqual([10_500, 102_500]);
});

test('dollars convert without losing a micro-dollar or gaining one', () => {
  expect([0.29, 1.005, 0.0000019].map(dollarsToMicro)).toEqual([290_000, 1_005_000, 1]);
});

test('a stated price that cannot be read is refused with the form to use', () => {
  expect(() => priceList('mine=cheap')).toThrow('MODEL=INPUT/OUTPUT');
});
