import fc from 'fast-check';
import { WinnowError } from '../shared/core/base/errors.ts';
import { phrase } from '../test/faults/fuzz/mutate.ts';
import type { Reader } from '../test/faults/fuzz/readers.ts';

const SHORT_CHARS = 12_000;
const FACTOR = 5;
/** Linear time gives 5 and quadratic time 25. */
const SUSPECT_GROWTH = 13;
/** Below this at the middle size, even quadratic time is under a minute for the 2 MB that a file may have. */
const NOTICEABLE_MS = 60;
/** Long enough to overflow the stack through recursion or spread arguments. */
const DEEP_CHARS = 400_000;

/** Processor time, so that a busy machine matters little. */
async function time({ read }: Reader, frame: string, word: string, chars: number): Promise<number> {
  const text = frame.replaceAll('§', () => word.repeat(Math.ceil(chars / word.length)));
  const before = process.cpuUsage();
  try {
    await read(text);
  } catch (error) {
    if (!(error instanceof WinnowError)) throw error;
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function faultOf(reader: Reader, frame: string, word: string, goesDeep: boolean): Promise<string | undefined> {
  const at = (chars: number): Promise<number> => time(reader, frame, word, chars);
  const short = await at(SHORT_CHARS);
  if (short * FACTOR ** 2 > NOTICEABLE_MS) {
    const middle = await at(SHORT_CHARS * FACTOR);
    // Compiling or collecting garbage can inflate any one figure, so a suspect must keep growing.
    const long = middle > short * SUSPECT_GROWTH ? await at(SHORT_CHARS * FACTOR ** 2) : 0;
    const times = [short, middle, long].map(Math.round).join(', ');
    if (long > middle * SUSPECT_GROWTH) return `${times} ms, each for ${FACTOR} times as much`;
  }
  if (goesDeep) await at(DEEP_CHARS);
  return undefined;
}

/** Repeats each word, and `pairs` short phrases, in each frame. Returns what grew too fast or crashed. */
export async function findGrowth(reader: Reader, seed: number, pairs: number): Promise<string[]> {
  const phrases = fc.sample(fc.noBias(phrase(reader.words, 3, 2)), { seed, numRuns: pairs });
  const faults: string[] = [];
  for (const frame of reader.frames) {
    for (const [index, word] of [...new Set([...reader.words, ...phrases])].entries()) {
      const fault = await faultOf(reader, frame, word, index % 16 === seed % 16).catch(String);
      if (fault) faults.push(`${JSON.stringify(word.slice(0, 40))} in ${JSON.stringify(frame.slice(-40))}: ${fault}`);
    }
  }
  return faults;
}
