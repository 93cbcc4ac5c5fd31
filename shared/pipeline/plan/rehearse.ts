import { boundOf, estimateCall, LEAST_OUTPUT_TOKENS, worstCase } from '../budget/worst-case.ts';
import type { Brief } from '../reviewer/brief.ts';
import { promptFor } from '../reviewer/prompts.ts';
import { halves } from '../reviewer/review-pieces.ts';
import type { Piece } from '../triage/pieces/piece.ts';

export interface Rehearsal {
  inputTokens: number;
  /** In micro-dollars. */
  cost: number;
  unread: Piece[];
}

/**
 * Plays the first reading through with answers of a typical size.
 * @param room In micro-dollars.
 * @param wholeCost What some pieces cost with their checking. Without it, only their reading counts.
 */
export function rehearse(
  brief: Brief,
  units: Piece[][],
  room: number,
  wholeCost?: (pieces: Piece[]) => number,
): Rehearsal {
  const total: Rehearsal = { inputTokens: 0, cost: 0, unread: [] };
  const read = (pieces: Piece[]): void => {
    const bound = boundOf(promptFor('read', brief, pieces));
    if (worstCase(brief.price, bound, LEAST_OUTPUT_TOKENS) <= room - total.cost) {
      const { inputTokens, cost } = estimateCall(brief.price, bound);
      total.inputTokens += inputTokens;
      total.cost += wholeCost?.(pieces) ?? cost;
    } else if (pieces.length > 1) halves(pieces).forEach(read);
    else total.unread.push(...pieces);
  };
  units.forEach(read);
  return total;
}
