// One review that runs out of room, and all that must hold afterwards.
import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { isActive } from '../../../shared/core/review/transitions.ts';
import { manyFiles, patchAdding } from '../../support/patches.ts';
import { createBranch } from '../../support/repository.ts';
import { assertIntact, leftovers, withRig } from './rig.ts';

const NAMES_THE_CAUSE = /disk (seems to be|is) full|no space left|file too large|SIGXFSZ/i;
/** Tight, so that units wait for each other's refunds. */
const REVIEW = ['review', '--max-cost', '0.25'];

/**
 * Returns whether the review ran out of room.
 * @param point.kilobytes What is left, from the start or from the model call numbered `atCall`.
 * @param point.isFresh The data folder is yet to be made.
 * @param point.holdsTemporary The temporary folder is on the same disk.
 */
export async function fillUp(openDisk, { kilobytes, atCall, isFresh, holdsTemporary }) {
  const disk = await openDisk();
  return withRig({}, async (rig) => {
    const { api } = rig;
    rig.cwd = createBranch({ 'README.md': 'A shop.\n' }, manyFiles(4, 20)).dir;
    rig.home = join(disk.dir, 'home');
    if (holdsTemporary) {
      rig.temporary = join(disk.dir, 'temporary');
      mkdirSync(disk.fromOutside(rig.temporary));
    }
    const onDisk = (options?) => ({ through: disk.through(rig.cwd), ...options });
    const earlier =
      !isFresh &&
      (await rig.json(['review', '--patch', '-', '--pr', '1'], onDisk({ input: patchAdding({ 'a.ts': 'BUG();' }) })));

    const [{ answer }, callsBefore] = [api, api.calls.length];
    if (!atCall) disk.leave(kilobytes);
    api.answer = (call) => {
      if (call.number - callsBefore === atCall) disk.leave(kilobytes);
      return answer(call);
    };
    const { status, stdout, stderr } = await rig.run(REVIEW, onDisk());
    api.answer = answer;
    if (status !== 0) {
      assert.deepEqual([status, stdout], [2, ''], stderr);
      assert.match(stderr, NAMES_THE_CAUSE);
    }
    assert.equal(leftovers(disk.fromOutside(disk.dir), disk.fromOutside(rig.temporary)), '');

    disk.clear();
    const { reviews } = await rig.json(['review', 'list'], onDisk({ env: { TEST_CLOCK_AHEAD_MS: '60000' } }));
    const cut = reviews.find(({ pr }) => pr === null);
    assert.ok(!cut || !isActive(cut.state));
    assert.equal(cut?.state === 'approved', status === 0);
    if (earlier) {
      assert.deepEqual((await rig.json(['review', 'status', earlier.id], onDisk())).result, earlier.result);
    }

    assert.equal((await rig.json(REVIEW, onDisk())).state, 'approved');
    assertIntact(rig.home, disk.through(rig.cwd));
    return status !== 0;
  }).finally(disk.close);
}
