import { boundOf, estimateCall, LEAST_OUTPUT_TOKENS, worstCase } from '../budget/worst-case.ts';
import type { Brief } from '../reviewer/brief.ts';
import { promptFor } from '../reviewer/prompts.ts';
import { halves } from '../reviewer/review-pieces.ts';
import type { Piece } from '../triage/pieces/piece.ts';

export interface Rehearsal {
  calls: number;
  inputTokens: number;
  /** In micro-dollars. */
  cost: number;
  unread: Piece[];
}

/** Plays the first reading through with answers of a typical size. @param room In micro-dollars. */
export function rehearse(brief: Brief, units: Piece[][], room: number): Rehearsal {
  const total: Rehearsal = { calls: 0, inputTokens: 0, cost: 0, unread: [] };
  const read = (pieces: Piece[]): void => {
    const bound = boundOf(promptFor('read', brief, pieces));
    if (worstCase(brief.price, bound, LEAST_OUTPUT_TOKENS) <= room - total.cost) {
      const { inputTokens, cost } = estimateCall(brief.price, bound);
      total.calls++;
      total.inputTokens += inputTokens;
      total.cost += cost;
    } else if (pieces.length > 1) halves(pieces).forEach(read);
    else total.unread.push(...pieces);
  };
  units.forEach(read);
  return total;
}
