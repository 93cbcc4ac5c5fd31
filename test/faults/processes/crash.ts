// One kill -9 at a seeded moment, and all that must hold afterwards.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isActive } from '../../../shared/core/review/transitions.ts';
import { manyFiles } from '../../support/patches.ts';
import { createBranch } from '../../support/repository.ts';
import { passOf, shownPaths } from '../../support/scripted-model.ts';
import { assertIntact, eventually, kill, leftovers, withRig } from './rig.ts';

export const VICTIMS = ['command', 'worker', 'server'];
/** `creation` is the first moments of the data folder, `preparation` lasts until the first call. */
export const PHASES = ['creation', 'preparation', 'calls'];

const FILES = { ...manyFiles(7, 3), 'src/a-flaw.ts': 'BUG();\n' };
const PARALLEL = 2;
/** Too little for all the files, since the stand-in bills every call in full. */
const CAP_CENTS = 130;
const REVIEW = ['review', '--parallel', `${PARALLEL}`, '--max-cost'];
const FIRST = [...REVIEW, `${CAP_CENTS / 100}`];
/** Past the time for which an execution may still be starting. */
const A_MINUTE_ON = { env: { TEST_CLOCK_AHEAD_MS: '60000' } };
const TWO_DAYS_ON = { env: { TEST_CLOCK_AHEAD_MS: `${2 * 86_400_000}` } };

const draw = (...seed) => createHash('sha256').update(seed.join()).digest().readUInt32BE() / 2 ** 32;
const filesRead = (calls) => calls.filter((call) => passOf(call) === 'read').flatMap(shownPaths);

/** Each starts a review, and gives the victim's id once there is one. */
const START = {
  command(rig) {
    const { child, done } = rig.start(FIRST);
    return { ready: Promise.resolve(), kill: () => child.kill('SIGKILL'), done };
  },
  worker(rig) {
    const { done } = rig.start([...FIRST, '--no-wait']);
    const worker = () => rig.living().find(({ script }) => script.endsWith('worker.js'));
    let pid;
    const ready = eventually('the worker runs', () => {
      pid = worker()?.pid;
      return pid || rig.api.calls.length > 0;
    });
    return { ready, kill: () => pid && worker() && kill(pid), done };
  },
  server(rig) {
    const env = { WINNOW_TOKEN: 'a-key-that-is-long-enough-for-a-server' };
    const server = rig.start(['serve', '--port', '0'], { env });
    let client;
    server.child.stdout.once('data', (text) => {
      if (!server.child.killed)
        client = rig.start([...FIRST, '--no-wait'], { env: { ...env, WINNOW_URL: text.split('\n')[0] } });
    });
    return {
      ready: Promise.resolve(),
      // The client would go on trying to reach it.
      kill: () => [server, client].map((started) => started?.child.kill('SIGKILL')),
      done: server.done.then(() => client?.done),
    };
  },
};

async function reach(rig, phase, random) {
  const { api, home } = rig;
  if (phase === 'calls') {
    const calls = 1 + Math.floor(random('call') * 6);
    await eventually(`call ${calls} comes`, () => api.calls.length >= calls);
    return sleep(random('delay') * 80);
  }
  await eventually('the data folder is made', () => existsSync(home));
  if (phase === 'creation') return sleep(random('delay') ** 2 * 30);
  await eventually('the change is stored', () => existsSync(`${home}/blobs`));
  return sleep(random('delay') * 300);
}

/** Returns how the kill left the review: `none` if it had not been stored, and otherwise its error or state. */
export function crash({ victim, phase, seed }) {
  return withRig({ billAllOutput: true, latencyMs: 20 }, async (rig) => {
    const { api } = rig;
    rig.cwd = createBranch({ 'README.md': 'A shop.\n' }, FILES).dir;
    const started = START[victim](rig);
    await started.ready;
    await reach(rig, phase, (what) => draw(victim, phase, seed, what));
    started.kill();
    const submitter = await started.done;
    await eventually('no process is left', () => rig.living().length === 0);

    const { reviews } = await rig.json(['review', 'list'], A_MINUTE_ON);
    const [left] = reviews;
    assert.ok(reviews.length <= 1 && !(left && isActive(left.state)), `It was left as ${left?.state}.`);
    assert.ok(left || (submitter?.status !== 0 && api.calls.length === 0), 'An accepted review was lost.');
    assert.notEqual(left?.state, 'approved');
    const [billed, readBefore, callsBefore] = [api.billedCents(), filesRead(api.calls), api.calls.length];
    assert.ok(billed <= CAP_CENTS, `${billed} cents were billed.`);

    const again = await rig.json([...REVIEW, '5']);
    assert.deepEqual([again.status, again.id, again.iteration], [1, left?.id ?? again.id, left ? 2 : 1]);
    assert.equal(again.result.files.filter(({ disposition }) => disposition === 'reviewed').length, 8);
    // Those that were in flight, and the flawed one if the cap cut its later passes off.
    const readTwice = filesRead(api.calls.slice(callsBefore)).filter((path) => readBefore.includes(path));
    assert.ok(readTwice.filter((path) => path !== 'src/a-flaw.ts').length <= PARALLEL, `Read twice: ${readTwice}.`);
    const { deployment } = await rig.json(['usage']);
    assert.ok(deployment.monthCents + 0.01 >= api.billedCents(), 'Less was counted than was billed.');

    await eventually(
      'what the victim left is swept up',
      async () => !leftovers(rig.home, rig.temporary) || !(await rig.json(['review', 'list'], TWO_DAYS_ON)),
    );
    assertIntact(rig.home);
    return left ? (left.error?.code ?? left.state) : 'none';
  });
}
