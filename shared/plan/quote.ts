import type { Quote } from '../api/responses.ts';
import { CAP_REACHED } from '../budget/budget.ts';
import { describeMicro, microToCents } from '../budget/prices.ts';
import { boundOf, estimateCall, LEAST_OUTPUT_TOKENS, type Prompt, worstCase } from '../budget/worst-case.ts';
import { promptFor } from '../reviewer/prompts.ts';
import { halves } from '../reviewer/review-pieces.ts';
import type { Piece } from '../triage/piece.ts';
import type { PlannedReview } from './plan.ts';
import { markUnread } from './plan-review.ts';

const ESTIMATE_NOTE =
  'The quote is for the first reading and the summary. Checking what the model suspects adds to it, up to the cap.';

/** Plays the review through under its cap, with answers of a typical size. */
export function quote({ plan, brief, units }: PlannedReview): Quote {
  const { price } = brief;
  const total = { calls: 0, inputTokens: 0, cost: 0 };
  const unread = new Map<string, string>();
  const spend = (prompt: Prompt): void => {
    const { inputTokens, cost } = estimateCall(price, boundOf(prompt));
    total.calls++;
    total.inputTokens += inputTokens;
    total.cost += cost;
  };
  const read = (pieces: Piece[]): void => {
    const prompt = promptFor('read', brief, pieces);
    const room = plan.cap - (plan.setAside ?? 0) - total.cost;
    if (worstCase(price, boundOf(prompt), LEAST_OUTPUT_TOKENS) <= room) spend(prompt);
    else if (pieces.length > 1) halves(pieces).forEach(read);
    else for (const { path } of pieces) unread.set(path, CAP_REACHED);
  };
  for (const { pieces } of units) read(pieces);
  if (total.calls > 0 && plan.setAside !== null)
    spend(promptFor('synthesize', brief, [], plan.units.flat().slice(0, 200)));

  const whole = plan.unitCosts.reduce((sum, cost) => sum + cost, 0);
  return {
    files: markUnread(plan.files, unread),
    edits: plan.edits,
    estimate: { calls: total.calls, inputTokens: total.inputTokens, costCents: microToCents(total.cost) },
    model: brief.model,
    capCents: microToCents(plan.cap),
    notes: [
      ...plan.notes,
      ...(unread.size > 0
        ? [
            `The cap would end this review early. Reading every file would cost about ${describeMicro(whole)}, and needs a cap somewhat above that.`,
          ]
        : []),
      ...(total.calls > 0 ? [ESTIMATE_NOTE] : []),
    ],
  };
}
