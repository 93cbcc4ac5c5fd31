// npm run build && node scripts/run.mjs bench/crashes.ts [--seeds N] [--from N] [--step KB] [kill|crowd|disk...]
// The scenarios of test/processes at many more moments. It needs Linux.
import '../test/support/clean-environment.ts';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import teardown from '../test/support/teardown.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seeds: { type: 'string', default: '20' },
    from: { type: 'string', default: '1' },
    step: { type: 'string', default: '32' },
  },
});
const [count, from, step] = [values.seeds, values.from, values.step].map(Number);
if (![count, from, step].every((value) => Number.isInteger(value) && value > 0)) {
  throw new Error('--seeds, --from and --step must be whole numbers above 0.');
}
const seeds = Array.from({ length: count }, (_, at) => from + at);

// The scenarios read this as they load.
process.env.WINNOW_TEST_DIST ??= resolve('dist');
const { crash, PHASES, VICTIMS } = await import('../test/faults/processes/crash.ts');
const { crowdOnEightReviews, crowdOnOneReview } = await import('../test/faults/processes/crowd.ts');
const { canMount, sizeLimit, smallDisk } = await import('../test/faults/processes/disks.ts');
const { fillUp } = await import('../test/faults/processes/full-disk.ts');

const outcomes: Record<string, number> = {};
async function tally(name: string, point: object, scenario: (point: object) => Promise<string>): Promise<string> {
  const outcome = await scenario(point).catch((error) => {
    console.error(`${name} ${JSON.stringify(point)}: ${error.stack}`);
    process.exitCode = 1;
    return 'FAILED';
  });
  outcomes[`${name}: ${outcome}`] = (outcomes[`${name}: ${outcome}`] ?? 0) + 1;
  return outcome;
}

const MOST_KILOBYTES = 4096;
const PARTS = {
  async kill() {
    const points = seeds.flatMap((seed) =>
      VICTIMS.flatMap((victim) => PHASES.map((phase) => ({ victim, phase, seed }))),
    );
    for (const point of points) await tally(`kill the ${point.victim}`, point, crash);
  },
  async crowd() {
    for (const seed of seeds) {
      for (const [name, scenario] of Object.entries({
        'eight reviews': crowdOnEightReviews,
        'one review': crowdOnOneReview,
      })) {
        await tally(`crowd on ${name}`, { isFresh: seed % 2 === 1 }, (point) => scenario(point).then(() => 'in order'));
      }
    }
  },
  async disk() {
    const disks = { ...(canMount() && { 'small disk': smallDisk }), 'size limit': sizeLimit };
    for (const [name, disk] of Object.entries(disks)) {
      const scenario = async (point) => ((await fillUp(disk, point)) ? 'failed cleanly' : 'had room');
      for (let kilobytes = 0, turn = 0, fits = 0; fits < 3 && kilobytes < MOST_KILOBYTES; kilobytes += step, turn++) {
        const point = { kilobytes, isFresh: turn % 3 === 1, holdsTemporary: turn % 3 === 2 };
        fits = (await tally(name, point, scenario)) === 'had room' ? fits + 1 : 0;
      }
      if (disk === smallDisk) for (const atCall of [1, 2, 3, 4]) await tally(name, { kilobytes: 0, atCall }, scenario);
    }
  },
};

const unknown = positionals.find((part) => !Object.hasOwn(PARTS, part));
if (unknown) throw new Error(`${unknown} is not one of ${Object.keys(PARTS).join(', ')}.`);
for (const part of positionals.length > 0 ? positionals : Object.keys(PARTS)) await PARTS[part]();
for (const [outcome, times] of Object.entries(outcomes).sort()) console.log(`${times}\t${outcome}`);
teardown();
