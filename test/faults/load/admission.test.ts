import { afterEach, expect, jest, test } from '@jest/globals';
import { admit, MOST_QUICK_LOOKS } from '../../../functions/workflow/admit.ts';
import { Doorbell } from '../../../shared/service/deployment/doorbell.ts';
import { dueReviews, freeSlot, takeSlotInTurn } from '../../../shared/service/deployment/slots.ts';
import { PLACE_KEPT_MS } from '../../../shared/service/deployment/waiting-line.ts';
import { openHarness } from '../../support/harness.ts';
import { scratchTable, seedReview } from './stored-reviews.ts';

const MINUTE = 60_000;
afterEach(() => jest.restoreAllMocks());

function openLine(slots: number) {
  const table = scratchTable();
  const began = Date.now();
  /** @param minute When the review was asked for. */
  const look = (reviewId: string, minute: number, priority = 'normal', iteration = 1) => {
    const requestedAt = new Date(began + (minute - 60) * MINUTE).toISOString();
    return takeSlotInTurn(table, { reviewId, iteration, priority, requestedAt, until: began + 15 * MINUTE }, slots);
  };
  const free = (reviewId: string, iteration = 1) => freeSlot(table, reviewId, iteration);
  return { look, free, due: () => dueReviews(table, slots) };
}

const skip = (ms: number) => jest.spyOn(Date, 'now').mockReturnValue(Date.now() + ms);

test('a free slot is kept for the review that has waited longest, whoever looks first', async () => {
  const { look, free, due } = openLine(1);
  expect([await look('a', 0), await look('b', 1), await look('c', 2)]).toEqual(['admitted', 'next', 'behind']);
  await free('a');
  expect(await due()).toEqual(['b']);
  expect([await look('d', 3), await look('c', 2), await look('b', 1)]).toEqual(['behind', 'behind', 'admitted']);
});

test('low gives way to normal for ten minutes, and then no longer', async () => {
  const { look, free, due } = openLine(1);
  await look('holder', 0);
  await look('low', 1, 'low');
  await look('soon', 10);
  await look('late', 12);
  await free('holder');
  expect(await due()).toEqual(['soon']);
  await free('soon');
  expect(await due()).toEqual(['low']);
});

test('low reviews that are at their half hold up no normal one', async () => {
  const { look } = openLine(2);
  for (let n = 0; n < 9; n++) expect((await look(`low${n}`, n, 'low')) === 'admitted').toBe(n === 0);
  expect(await look('normal', 50)).toBe('admitted');
});

test('waiters that died lose their places, however many, and one that was only late gets its own back', async () => {
  const { look, free } = openLine(1);
  await look('holder', 0);
  for (let n = 1; n < 8; n++) await look(`silent${n}`, n);
  await free('holder');
  expect(await look('alive', 20)).toBe('behind');
  skip(PLACE_KEPT_MS + 1000);
  expect(await look('alive', 20)).toBe('admitted');
  expect([await look('new', 30), await look('silent3', 3), await look('new', 30)]).toEqual(['next', 'next', 'behind']);
});

test("an old iteration's end leaves its successor's place alone", async () => {
  const { look, free, due } = openLine(1);
  await look('holder', 0);
  await look('a', 1);
  await look('a', 2, 'normal', 2);
  await free('a', 1);
  await free('holder');
  expect(await due()).toEqual(['a']);
});

test('two hours at the front of the line fit in the history that 1,000 units leave, and then the review fails', async () => {
  const { services } = await openHarness({ env: { WINNOW_SLOTS: '1' } });
  const holder = { reviewId: 'holder', iteration: 1, priority: 'urgent', until: Number.MAX_SAFE_INTEGER };
  await takeSlotInTurn(services.table, holder, 1);
  const { id } = await seedReview(services.table, 0, { state: 'pending_review', at: Date.now() });
  const pauses = [];
  const waitOut = async () => {
    for (let admission; ; skip(admission.waitSeconds * 1000)) {
      admission = await admit(services, { reviewId: id, iteration: 1, admission });
      pauses.push(admission.waitSeconds);
    }
  };
  await expect(waitOut()).rejects.toThrow('No slot came free in 2 hours');
  expect(Math.max(...pauses.slice(0, MOST_QUICK_LOOKS))).toBe(5);
  // test/cloud/suites/history.ts counts the events of this many.
  expect(pauses.length).toBeLessThanOrEqual(340);
});

test('a ring during a look is not missed', async () => {
  const doorbell = new Doorbell();
  let looks = 0;
  await doorbell.lookUntilDone('a', async () => {
    doorbell.ring(['a']);
    return ++looks < 3 ? 3600 : 0;
  });
  expect(looks).toBe(3);
});
