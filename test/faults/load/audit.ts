// What must hold after a burst of reviews, judged from their results and their stored times.
import { deepStrictEqual, ok } from 'node:assert/strict';
import { openSqliteTable } from '../../../local/storage/sqlite-table.ts';
import { ReviewStore } from '../../../shared/service/store/review-store.ts';

export function requireNoneLost(changes, reviews): void {
  deepStrictEqual(new Set(reviews.map(({ id }) => id)).size, changes.length);
  for (const [index, { state, error, iteration, result }] of reviews.entries()) {
    const read = result?.files.filter(({ disposition }) => disposition === 'reviewed').map(({ path }) => path);
    deepStrictEqual(
      { state, error, iteration, read: read?.toSorted() },
      { state: changes[index].verdict, error: null, iteration: 1, read: changes[index].paths.toSorted() },
    );
  }
}

export async function readTimes(database: string, ids: string[]) {
  const table = openSqliteTable(database);
  const records = await Promise.all(ids.map((id) => new ReviewStore({ table }).get(id))).finally(table.close);
  return records.map(({ current: { priority, requestedAt, startedAt, endedAt } }) => ({
    priority,
    requested: Date.parse(requestedAt),
    started: Date.parse(startedAt),
    ended: Date.parse(endedAt),
  }));
}

/** A review runs within the time for which it holds its slot, so these bounds are exact on any machine. */
export function requireFairAdmission(times, slots: number) {
  const queued = times.filter(({ priority }) => priority !== 'urgent');
  const lows = queued.filter(({ priority }) => priority === 'low');
  const mostAtOnce = (all) =>
    Math.max(
      ...all.map((one) => all.filter(({ started, ended }) => started <= one.started && one.started < ended).length),
    );
  const overtakers = (one) =>
    queued.filter(
      (other) =>
        other.requested > one.requested &&
        other.started < one.started &&
        (other.priority === one.priority || other.priority === 'low'),
    ).length;
  const seen = {
    mostAtOnce: mostAtOnce(queued),
    mostLowAtOnce: mostAtOnce(lows),
    mostOvertakers: Math.max(...queued.map(overtakers)),
  };
  ok(seen.mostAtOnce <= slots, `${seen.mostAtOnce} reviews shared ${slots} slots.`);
  ok(seen.mostLowAtOnce <= Math.ceil(slots / 2), `${seen.mostLowAtOnce} low reviews ran at once.`);
  // Reviews that are let in together may start in any order.
  ok(seen.mostOvertakers < slots, `A review was overtaken by ${seen.mostOvertakers} that came after it.`);
  return seen;
}
