import assert from 'node:assert/strict';
import fc from 'fast-check';
import { WinnowError } from '../../../shared/core/base/errors.ts';

/** A parser, the inputs to try on it, and what must hold of each. */
export interface Target<Input = unknown> {
  name: string;
  /** How many inputs the test suite tries. The benchmark tries a multiple. */
  runs: number;
  inputs: fc.Arbitrary<Input>;
  /** Throws if the parser is wrong. Returns false if the input proved little, as when it was rightly refused. */
  check(input: Input): unknown;
}

/** Throws with the smallest failing input. Returns how many inputs went through the whole check. */
export async function fuzz({ inputs, check, runs }: Target, { seed = 9, scale = 1 } = {}): Promise<number> {
  let telling = 0;
  const property = fc.asyncProperty(inputs, async (input) => {
    if ((await check(input)) !== false) telling++;
  });
  await fc.assert(property, { seed, numRuns: Math.ceil(runs * scale), includeErrorInReport: true });
  return telling;
}

/** The result, or undefined for a refusal with one of these codes. Any other error is a bug. */
export async function unlessRefused<T>(codes: string[], work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof WinnowError && codes.includes(error.code))) throw error;
    assert.match(error.message, /\w.*\.$/s, 'a refusal is a sentence');
    return undefined;
  }
}
