// npm run build && node scripts/run.mjs bench/load.ts [--waves 3] [--reviews 200] [--clients 100] [--polls 1]
//   [--model-ms 200] [--large 2000] [--dist dist]. Linux only. `--polls` is each client's status reads a second, and
//   `--large` adds a last wave in which one change has that many files.
import { deepStrictEqual } from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { isMainThread, Worker, workerData } from 'node:worker_threads';
import { readTimes, requireFairAdmission, requireNoneLost } from '../test/faults/load/audit.ts';
import { changeNumber, changesFrom, ended, submit } from '../test/faults/load/changes.ts';
import { KEY, startServer } from '../test/faults/load/server.ts';
import { startMessagesApi } from '../test/support/messages-api/server.ts';
import { scripted } from '../test/support/scripted-model.ts';
import { percentile, usageOf } from './load/figures.ts';
import { poll } from './load/pollers.ts';

const SLOTS = 10;
const DEFAULTS = { waves: 3, reviews: 200, clients: 100, polls: 1, 'model-ms': 200, large: 2000, dist: 'dist' };

const spread = (values: number[]): string =>
  [0.5, 0.99, 1].map((share) => percentile(values, share)?.toFixed(share === 0.5 ? 1 : 0)).join(' / ');

/** How long a slot stood empty: from the latest end to the start of a review that had been waiting. */
function handOverGaps(times): number[] {
  return times.flatMap(({ priority, requested, started }) => {
    const freed = Math.max(...times.map(({ ended }) => ended).filter((at) => at <= started));
    return priority !== 'urgent' && freed > requested ? [started - freed] : [];
  });
}

async function runWave(server, changes, { clients, polls, firstId }, alongside?: () => Promise<void>) {
  const pids = { server: server.pid, worker: server.workerPid() };
  const usage = () => Object.entries(pids).flatMap(([name, pid]) => (pid ? [{ name, ...usageOf(pid) }] : []));
  const pollers = new Worker(new URL(import.meta.url), {
    workerData: { url: server.url, key: KEY, clients, perSecond: polls, firstId },
  });
  try {
    await once(pollers, 'message');
    const [before, began] = [usage(), performance.now()];
    const acceptance: number[] = [];
    const accept = async (change): Promise<string> => {
      const { id } = await submit(server.client, change);
      acceptance.push(performance.now() - began);
      pollers.postMessage(id);
      return id;
    };
    const awaitAll = async (ids: string[]) => {
      const reviews = [];
      for (const id of ids) reviews.push(await ended(server.client, id));
      return reviews;
    };
    const [reviews] = await Promise.all([Promise.all(changes.map(accept)).then(awaitAll), alongside?.()]);
    const seconds = (performance.now() - began) / 1000;
    pollers.postMessage(null);
    const [{ latencies, failures }] = await once(pollers, 'message');

    deepStrictEqual(failures, []);
    requireNoneLost(changes, reviews);
    const times = await readTimes(
      server.database,
      reviews.map(({ id }) => id),
    );
    const waits = (wanted: string): string =>
      spread(times.filter(({ priority }) => priority === wanted).map((time) => time.started - time.requested));
    console.log(`  all ended in ${seconds.toFixed(1)} s; times below are ms, as median / 99th percentile / most`);
    console.log(`  status (${latencies.length} reads): ${spread(latencies)}`);
    console.log(`  accepted after: ${spread(acceptance)}`);
    console.log(`  waited: urgent ${waits('urgent')}; normal ${waits('normal')}; low ${waits('low')}`);
    console.log(`  a freed slot was taken after: ${spread(handOverGaps(times))}`);
    for (const [index, { name, cpuMs, megabytes, peakMegabytes }] of usage().entries()) {
      const cpu = ((cpuMs - before[index].cpuMs) / 1000).toFixed(1);
      console.log(`  ${name}: ${cpu} s of CPU, ${megabytes.toFixed(0)} MB now, ${peakMegabytes.toFixed(0)} MB at most`);
    }
    const { mostAtOnce, mostLowAtOnce, mostOvertakers } = requireFairAdmission(times, SLOTS);
    console.log(`  in slots at once: ${mostAtOnce}, of them low: ${mostLowAtOnce}; most overtakers: ${mostOvertakers}`);
  } finally {
    await pollers.terminate();
  }
}

async function main(): Promise<void> {
  const options = Object.entries(DEFAULTS).map(([name, value]) => [name, { type: 'string', default: String(value) }]);
  const { dist, ...numbers } = parseArgs({ options: Object.fromEntries(options) }).values;
  const set = Object.fromEntries(Object.entries(numbers).map(([name, value]) => [name, Number(value)]));
  console.log(`Node ${process.version}, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}`);
  console.log(
    `${set.clients} clients each read a status ${set.polls} times a second; the model takes ${set['model-ms']} ms`,
  );

  const home = mkdtempSync(join(tmpdir(), 'winnow-bench-'));
  const api = await startMessagesApi({ answer: scripted(), latencyMs: set['model-ms'] });
  const env = { ...api.env, WINNOW_SLOTS: String(SLOTS) };
  const server = await startServer(resolve(dist, 'winnow.js'), home, env);
  try {
    // The pollers need something to read before the first review of a wave is accepted.
    const { id: firstId } = await submit(server.client, await changeNumber(0));
    await ended(server.client, firstId);
    const polling = { clients: set.clients, polls: set.polls, firstId };
    for (let wave = 1; wave <= set.waves; wave++) {
      console.log(`Wave ${wave}: ${set.reviews} reviews at once`);
      await runWave(server, await changesFrom(wave * set.reviews, set.reviews), polling);
      api.calls.length = 0;
    }
    if (set.large > 0) {
      console.log(`Last wave: ${set.reviews} reviews at once, and an urgent one of ${set.large} files`);
      const large = await changeNumber(1, set.large);
      await runWave(server, await changesFrom((set.waves + 1) * set.reviews, set.reviews), polling, async () => {
        const { id } = await submit(server.client, large, { priority: 'urgent', maxCost: 0.5 });
        deepStrictEqual((await ended(server.client, id)).result?.files.length, set.large);
      });
    }
    const faults = join(home, 'faults.log');
    deepStrictEqual(existsSync(faults) ? readFileSync(faults, 'utf8') : '', '');
    console.log('Every review ended with the right verdict, every status read succeeded, and no fault was logged.');
  } finally {
    await server.stop();
    await api.close();
    rmSync(home, { recursive: true, force: true });
  }
}

if (isMainThread) await main();
else await poll(workerData);
