import { ModelError } from '../../../contracts/model/model.ts';
import { Superseded } from '../../../core/base/errors.ts';
import type { Budget } from '../../budget/budget.ts';
import { costOf, type Price } from '../../budget/prices.ts';
import type { Embedder } from './embedder.ts';
import { quantize, type Vector } from './vectors.ts';

/** The most that several self-hosted servers take in one request. */
const BATCH_SIZE = 32;
/** Room for the markers and the prefix that a server puts around each text. */
const TOKENS_AROUND_TEXT = 16;

/** Resolves to the vectors of as many of the first texts as could be had. */
export type Embed = (texts: string[]) => Promise<Vector[]>;

/** Every call is reserved before it is sent and settled after. None is made after one has failed or been denied. */
export function paidEmbedder(embedder: Embedder, budget: Budget, signal: AbortSignal): Embed {
  const price: Price = { input: embedder.price, output: 0, cacheWrite: 0, cacheRead: 0 };
  let givenUp = false;

  async function embedBatch(texts: string[]): Promise<Vector[] | undefined> {
    const input = texts.reduce((sum, text) => sum + Buffer.byteLength(text) + TOKENS_AROUND_TEXT, 0);
    const claim = { price, bound: { input, cacheWrite: 0 }, maxTokens: 0, leastTokens: 0 };
    const reservation = await budget.reserve(claim, signal).catch((error: unknown) => {
      // Past the deadline, or once a model's fault has halted spending, terms still serve.
      if (error instanceof Superseded) throw error;
      return 'unavailable';
    });
    if (typeof reservation === 'string') return undefined;
    try {
      const { vectors, tokens } = await embedder.embed(texts, signal);
      const usage = tokens === null ? null : { input: tokens, output: 0, cacheWrite: 0, cacheRead: 0 };
      await reservation.settle(usage && costOf(price, usage), usage);
      return vectors.map(quantize);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      await reservation.settle(error.fault.unbilled ? 0 : null, null);
      if (signal.reason instanceof Superseded) throw signal.reason;
      return undefined;
    }
  }

  return async (texts) => {
    const vectors: Vector[] = [];
    while (!givenUp && vectors.length < texts.length) {
      const batch = await embedBatch(texts.slice(vectors.length, vectors.length + BATCH_SIZE));
      if (batch?.length) vectors.push(...batch);
      else givenUp = true;
    }
    return vectors;
  };
}
