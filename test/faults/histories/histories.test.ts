// History only saves money: it excuses nothing that a review from an empty data folder would block.
import { expect, test } from '@jest/globals';
import { History } from './play.ts';
import { TOPICS } from './shop.ts';

/** Between them they meet every kind of step. A change to the steps or the shop gives every seed another history. */
const DEFAULT_SEEDS = [5, 6, 11, 14, 23, 24, 33, 50, 58, 75, 77];

// The tests keep nothing of the environment, so other seeds come as a global:
//   npm run test:faults -- test/faults/histories --globals '{"SEEDS":[1,200],"KEEP_GOING":true}'
// SEEDS is the first and the last. KEEP_GOING plays a history to its end after a miss.
const { SEEDS: range, KEEP_GOING: keepGoing = false } = globalThis as { SEEDS?: number[]; KEEP_GOING?: boolean };
const seeds = range ? Array.from({ length: range.at(-1) - range[0] + 1 }, (_, at) => range[0] + at) : DEFAULT_SEEDS;

const met = new Set<string>();

test.each(seeds)('history %i blocks what a fresh review does, and pays for nothing twice', async (seed) => {
  const history = new History(seed);
  const story = () => [`Seed ${seed}`, ...history.log].join('\n');
  await history.play({ keepGoing }).catch((cause) => {
    throw new Error(story(), { cause });
  });
  for (const name of history.met) met.add(name);
  expect(history.misses.length > 0 ? story() : 'no miss').toBe('no miss');
});

if (!range) {
  test('the default histories meet each kind of step, flaw and saving', () => {
    const expected = [
      ...['push', 'push elsewhere', 'rebase', 'retarget', 'describe', 'merge', 'late job', 'dismiss'],
      ...TOPICS.map((topic) => `${topic} blocks`),
      ...['asking again is free', 'a clean rebase is free'],
      ...['push elsewhere', 'rebase'].map((step) => `a dismissal holds after: ${step}`),
    ];
    expect(expected.filter((name) => !met.has(name))).toEqual([]);
  });
}
