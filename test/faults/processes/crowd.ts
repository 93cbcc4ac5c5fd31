// Eight commands at once on one data folder, under one daily cap.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { patchAdding } from '../../support/patches.ts';
import { assertIntact, leftovers, withRig } from './rig.ts';

const EIGHT = [1, 2, 3, 4, 5, 6, 7, 8];

function together(rig, dailyCap, changeOf) {
  const run = ({ pr, files }) =>
    rig.run(['review', '--patch', '-', '--pr', `${pr}`, '--format', 'json'], {
      input: patchAdding(files),
      env: { WINNOW_DAILY_CAP: `${dailyCap}` },
    });
  return Promise.all(EIGHT.map(changeOf).map(run));
}

async function assertInOrder(rig, dailyCap) {
  const billed = rig.api.billedCents();
  const { deployment } = await rig.json(['usage']);
  // A run that crosses midnight has two days' caps.
  assert.ok(billed <= dailyCap * 100 * deployment.days.length, `${billed} cents were billed.`);
  assert.ok(billed <= deployment.monthCents + 0.01, 'Less was counted than was billed.');
  assert.equal(leftovers(rig.home, rig.temporary), '');
  assert.equal(existsSync(join(rig.home, 'faults.log')), false);
  assertIntact(rig.home);
}

const crowded = (isFresh, use) =>
  withRig({ billAllOutput: true, latencyMs: 50 }, async (rig) => {
    if (!isFresh) await rig.json(['review', '--patch', '-', '--rules-only'], { input: patchAdding({ 'a.ts': 'a' }) });
    return use(rig, async () => (await rig.json(['review', 'list'])).reviews.filter(({ pr }) => pr !== null));
  });

export function crowdOnEightReviews({ isFresh }) {
  return crowded(isFresh, async (rig, listed) => {
    // Enough for a few calls, of the eight that they want.
    const dailyCap = 0.6;
    const runs = await together(rig, dailyCap, (pr) => ({ pr, files: { [`f${pr}.ts`]: `call(${pr});` } }));

    for (const { status, stdout, stderr } of runs) {
      assert.ok(status === 0 || status === 3, stderr);
      const { result } = JSON.parse(stdout);
      if (status === 0) assert.equal(result.files[0].disposition, 'reviewed');
      else assert.match(JSON.stringify(result), /daily cap reached/);
    }
    assert.ok(rig.api.calls.length > 0 && runs.some(({ status }) => status === 3), 'The cap was not put to the test.');
    assert.deepEqual((await listed()).map(({ pr }) => pr).sort(), EIGHT);
    await assertInOrder(rig, dailyCap);
  });
}

export function crowdOnOneReview({ isFresh }) {
  return crowded(isFresh, async (rig, listed) => {
    const dailyCap = 6;
    const runs = await together(rig, dailyCap, (at) => ({ pr: 1, files: { 'f.ts': `BUG(${at});` } }));

    for (const { status, stderr } of runs)
      assert.ok(status === 1 || (status === 2 && /superseded/.test(stderr)), stderr);
    assert.ok(runs.some(({ status }) => status === 1));
    assert.deepEqual(
      (await listed()).map(({ state, iteration }) => `${state} ${iteration}`),
      ['changes_requested 8'],
    );
    await assertInOrder(rig, dailyCap);
  });
}
