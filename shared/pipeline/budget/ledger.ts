// One iteration's money, in micro-dollars. Everything here is pure; budget.ts applies it by conditional writes.
import * as z from 'zod';
import type { TokenUsage } from '../../contracts/model/model.ts';
import { ReviewError } from '../../core/review/outcome.ts';
import type { Usage } from '../../core/review/result.ts';
import { microToCents, type Price, promptTokens } from './prices.ts';
import { affordableTokens, type PromptBound, worstCase } from './worst-case.ts';

/** A unit's index. Synthesis comes after all of them. */
export type Spender = number | 'synthesis';

const Hold = z.object({
  spender: z.union([z.int(), z.literal('synthesis')]),
  amount: z.int(),
  /** After this time the call cannot still be running, so nothing will be refunded. */
  until: z.number(),
});

export const Ledger = z.object({
  cap: z.int(),
  spent: z.int(),
  /** The part of `spent` that was booked at its worst case, because the call ended without a bill. */
  presumed: z.int().optional(),
  /** Calls that are reserved but not settled, by attempt id. They count at their worst case. */
  holds: z.record(z.string(), Hold),
  setAside: z.int(),
  /** For each unit, the worst case of its first call; null once the unit has finished. */
  needs: z.array(z.int().nullable()),
  /** Until this time only the first unit calls, so that the others can read its prompt cache. */
  coldUntil: z.number(),
  /** A fault that no further call can get past. */
  halted: ReviewError.nullable(),
  calls: z.int(),
  inputTokens: z.int(),
  outputTokens: z.int(),
  filesDone: z.int(),
  filesTotal: z.int(),
  /** Two runs of a step can overlap, and blobs have no conditional write, so these say whose blobs count. */
  preparation: z.string().optional(),
  draft: z.string().optional(),
});
export type Ledger = z.infer<typeof Ledger>;

export interface Claim {
  spender: Spender;
  price: Price;
  bound: PromptBound;
  maxTokens: number;
  leastTokens: number;
}

export type Ruling = { kind: 'grant'; maxTokens: number; amount: number } | { kind: 'wait' } | { kind: 'deny' };

export function openLedger(
  opening: Pick<Ledger, 'cap' | 'setAside' | 'needs' | 'coldUntil' | 'filesDone' | 'filesTotal'>,
): Ledger {
  return { ...opening, spent: 0, holds: {}, halted: null, calls: 0, inputTokens: 0, outputTokens: 0 };
}

/** @param stalled The riskier units have shown no sign of life, so no room is kept for them. */
export function rule(ledger: Ledger, claim: Claim, now: number, stalled: boolean): Ruling {
  const { spender, price, bound } = claim;
  // A spender makes one call at a time, so a hold of its own was left by an attempt that crashed.
  const live = Object.values(ledger.holds).filter(
    (hold) => hold.until > now && hold.spender !== spender && spender !== 'synthesis',
  );
  const free = ledger.cap - committed(ledger) - (spender === 'synthesis' ? 0 : ledger.setAside);
  const refundable = live.reduce((sum, { amount }) => sum + amount, 0);
  if (worstCase(price, bound, claim.leastTokens) > free + refundable) return { kind: 'deny' };
  if (spender !== 0 && spender !== 'synthesis' && now < ledger.coldUntil) return { kind: 'wait' };

  const keptBack = stalled || spender === 'synthesis' ? 0 : roomForRiskier(ledger, spender, live);
  const maxTokens = affordableTokens(price, bound, free - keptBack, claim.maxTokens);
  if (maxTokens < claim.maxTokens && (live.length > 0 || keptBack > 0)) return { kind: 'wait' };
  return { kind: 'grant', maxTokens, amount: worstCase(price, bound, maxTokens) };
}

/** A riskier unit that is in a call will get a refund, so it needs less kept for its follow-up. */
function roomForRiskier({ needs }: Ledger, unit: number, live: { spender: Spender }[]): number {
  const calling = new Set(live.map(({ spender }) => spender));
  return needs
    .slice(0, unit)
    .reduce<number>((sum, need, index) => sum + Math.ceil((need ?? 0) / (calling.has(index) ? 2 : 1)), 0);
}

export function hold(ledger: Ledger, attempt: string, entry: z.infer<typeof Hold>): Ledger {
  return { ...ledger, holds: { ...ledger.holds, [attempt]: entry }, calls: ledger.calls + 1 };
}

/** Undefined if the attempt was settled before. */
export function settle(ledger: Ledger, attempt: string, cost: number, usage: TokenUsage | null): Ledger | undefined {
  const { [attempt]: settled, ...holds } = ledger.holds;
  if (!settled) return undefined;
  return {
    ...ledger,
    holds,
    coldUntil: 0,
    spent: ledger.spent + cost,
    presumed: (ledger.presumed ?? 0) + (usage ? 0 : cost),
    inputTokens: ledger.inputTokens + (usage ? promptTokens(usage) : 0),
    outputTokens: ledger.outputTokens + (usage?.output ?? 0),
  };
}

export function finishUnit(ledger: Ledger, unit: number, files: number): Ledger | undefined {
  if (ledger.needs[unit] == null) return undefined;
  return { ...ledger, needs: ledger.needs.with(unit, null), filesDone: ledger.filesDone + files, coldUntil: 0 };
}

function committed({ spent, holds }: Ledger): number {
  return Object.values(holds).reduce((sum, { amount }) => sum + amount, spent);
}

export function usageOf(ledger: Ledger, durationMs: number): Usage {
  const { inputTokens, outputTokens, calls, cap } = ledger;
  const costCents = microToCents(committed(ledger));
  const reserved = committed(ledger) - ledger.spent + (ledger.presumed ?? 0);
  const usage = { inputTokens, outputTokens, calls, costCents, capCents: microToCents(cap), durationMs };
  return reserved > 0 ? { ...usage, reservedCents: microToCents(reserved) } : usage;
}
