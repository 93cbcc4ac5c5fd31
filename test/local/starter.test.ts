import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { jest } from '@jest/globals';
import { createLocalStarter } from '../../local/runtime/starter.ts';
import { openExecutionLocks } from '../../local/storage/execution-locks.ts';
import { scratchDir } from '../support/scratch.ts';
import { bundleChild, releaseTogether, startChild } from './child-process.ts';

const input = { event: 'submit', reviewId: 'r', iteration: 1 };
let workerScript: string;
let work: string;
let dir: string;

beforeAll(async () => {
  workerScript = await bundleChild('worker');
});
beforeEach(() => {
  work = scratchDir();
  dir = join(work, 'locks');
});
afterEach(() => jest.restoreAllMocks());

test('an execution runs once in the background, however often it is started', async () => {
  let finish: () => void;
  const run = jest.fn(() => new Promise((resolve) => (finish = resolve)));
  const [starter, other] = [createLocalStarter({ dir, run }), createLocalStarter({ dir, run })];
  expect(await starter.status('one')).toBe('unknown');

  for (const each of [starter, starter, other]) await each.start('one', input);
  expect(await other.status('one')).toBe('running');
  finish();
  await starter.idle();

  expect(run.mock.calls).toEqual([[input]]);
  expect(await other.status('one')).toBe('ended');
});

test('idle also waits for an execution that another one started', async () => {
  const finished = [];
  const run = async ({ iteration }) => {
    await delay(1);
    if (iteration === 1) await starter.start('two', { ...input, iteration: 2 });
    finished.push(iteration);
  };
  const starter = createLocalStarter({ dir, run });
  await starter.start('one', input);
  await starter.idle();
  expect(finished).toEqual([1, 2]);
});

test('a failed execution is reported in one line, and ends', async () => {
  const stderr = jest.spyOn(process.stderr, 'write').mockReturnValue(true);
  const starter = createLocalStarter({ dir, run: () => Promise.reject(new Error('disk\nfull')) });
  await starter.start('one', input);
  await starter.idle();
  expect(stderr.mock.calls).toEqual([['winnow: execution one failed: disk full\n']]);
  expect(await starter.status('one')).toBe('ended');
});

test.each(['', 'a/b', 'a.b', 'x'.repeat(81)])('the name %j is refused, as in AWS', async (name) => {
  const starter = createLocalStarter({ dir, run: jest.fn() });
  await expect(starter.start(name, input)).rejects.toMatchObject({ code: 'invalid_request' });
});

test('a holder that is killed has ended, and its name can run again', async () => {
  const run = jest.fn();
  const starter = createLocalStarter({ dir, run });
  const holder = startChild(workerScript, ['one', JSON.stringify(input)], { WORK_DIR: work });
  await holder.nextLine();
  await starter.start('one', input);
  expect(await starter.status('one')).toBe('running');
  expect(run).not.toHaveBeenCalled();

  holder.process.kill('SIGKILL');
  await holder.exited;

  expect(await starter.status('one')).toBe('ended');
  await starter.start('one', input);
  await starter.idle();
  expect(run).toHaveBeenCalledTimes(1);
});

test("a probe from the holder's own process does not free the lock for others", async () => {
  const locks = openExecutionLocks(dir);
  const lock = locks.acquire('one');
  expect(locks.status('one')).toBe('running');
  const rival = startChild(workerScript, ['one', JSON.stringify(input)], { WORK_DIR: work });
  expect(await rival.nextLine()).toBeUndefined();
  expect(await rival.exited).toBe(0);
  lock.release();
});

test('among processes that probe and start the same names, each name gets one holder', async () => {
  const script = await bundleChild('lock-racer');
  const names = Array.from({ length: 60 }, (_, at) => `name-${at}`);
  const racers = Array.from({ length: 3 }, () => startChild(script, [dir, String(names.length)]));
  try {
    await releaseTogether(racers);
    const won = await Promise.all(racers.map(async (racer) => JSON.parse(await racer.nextLine())));
    expect(won.flat().sort()).toEqual(names.sort());
  } finally {
    for (const racer of racers) racer.process.kill();
  }
});

describe('with a detached worker', () => {
  const detachedTo = (script) =>
    createLocalStarter({ dir, run: jest.fn(), detachTo: { script, env: { ...process.env, WORK_DIR: work } } });
  const scriptOf = (source) => {
    writeFileSync(join(work, 'script.mjs'), source);
    return join(work, 'script.mjs');
  };

  test('start returns once the worker holds the lock', async () => {
    const starter = detachedTo(workerScript);
    await starter.start('one', input);
    await starter.start('one', input);
    await starter.idle();
    expect(await starter.status('one')).toBe('running');

    writeFileSync(join(work, 'finish'), '');
    while ((await starter.status('one')) === 'running') await delay(10);

    expect(readFileSync(join(work, 'runs'), 'utf8')).toBe(`${JSON.stringify(input)}\n`);
  });

  test('a worker that finishes before it is seen has started', async () => {
    await expect(detachedTo(scriptOf('')).start('one', input)).resolves.toBeUndefined();
  });

  test('a worker that cannot start is reported', async () => {
    await expect(detachedTo(scriptOf('process.exit(3)')).start('one', input)).rejects.toMatchObject({
      code: 'worker_failed',
      message: expect.stringContaining('exited with status 3'),
    });
  });
});
