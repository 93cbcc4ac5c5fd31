import type { ModelRequest } from '../../contracts/model/model.ts';
import { costOf, type Price } from './prices.ts';

export type Prompt = Omit<ModelRequest, 'maxTokens'>;

/** The most tokens that a prompt can be billed for, by the dearest rate that can apply to them. */
export interface PromptBound {
  input: number;
  cacheWrite: number;
}

/** Room for the instructions that the service adds for tools and structured output. */
export const SERVICE_TOKENS = 1000;
/** Below this an answer is unlikely to fit, since thinking counts toward it. */
export const LEAST_OUTPUT_TOKENS = 1024;
/** An assumption for quotes only: thinking plus a short answer. */
const TYPICAL_OUTPUT_TOKENS = 600;

export function byteSize(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** No tokenizer makes more tokens than there are bytes. */
export function boundOf({ system, outputSchema, tools, turns }: Prompt): PromptBound {
  const prefix = byteSize([system, outputSchema, tools]) + SERVICE_TOKENS;
  return tools ? { input: 0, cacheWrite: prefix + byteSize(turns) } : { input: byteSize(turns), cacheWrite: prefix };
}

export function worstCase(price: Price, bound: PromptBound, maxTokens: number): number {
  return costOf(price, { ...bound, cacheRead: 0, output: maxTokens });
}

/** The largest `max_tokens` up to `wanted` whose worst case fits in `room`. Negative if even the prompt does not. */
export function affordableTokens(price: Price, bound: PromptBound, room: number, wanted: number): number {
  let [fits, tooMany] = [-1, wanted + 1];
  while (tooMany - fits > 1) {
    const middle = Math.floor((fits + tooMany) / 2);
    if (worstCase(price, bound, middle) <= room) fits = middle;
    else tooMany = middle;
  }
  return fits;
}

/** What a call will probably take. */
export function estimateCall(price: Price, bound: PromptBound): { inputTokens: number; cost: number } {
  const input = Math.ceil((bound.input + bound.cacheWrite - SERVICE_TOKENS) / CHARS_PER_TOKEN);
  return {
    inputTokens: input,
    cost: costOf(price, { input, cacheWrite: 0, cacheRead: 0, output: TYPICAL_OUTPUT_TOKENS }),
  };
}

/** Characters for each token, for estimates. Reservations never rely on it. */
export const CHARS_PER_TOKEN = 3.5;
