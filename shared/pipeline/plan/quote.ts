import type { Quote } from '../../contracts/api/responses.ts';
import { unread } from '../../core/review/unread.ts';
import { describeMicro, microToCents } from '../budget/prices.ts';
import { boundOf, estimateCall } from '../budget/worst-case.ts';
import { promptFor } from '../reviewer/prompts.ts';
import { settle } from './coverage.ts';
import type { PlannedReview } from './plan.ts';
import { rehearse } from './rehearse.ts';

const ESTIMATE_NOTE =
  'The quote is for the first reading and the summary. Checking what the model suspects adds to it, up to the cap.';

/** Plays the review through under its cap, with answers of a typical size. */
export function quote({ plan, brief, units }: PlannedReview): Quote {
  const packs = units.map(({ pieces }) => pieces);
  const total = rehearse(brief, packs, plan.cap - (plan.setAside ?? 0));
  if (total.calls > 0 && plan.setAside !== null) {
    const summary = promptFor('synthesize', brief, [], plan.units.flat().slice(0, 200));
    const { inputTokens, cost } = estimateCall(brief.price, boundOf(summary));
    total.calls++;
    total.inputTokens += inputTokens;
    total.cost += cost;
  }
  const { files, edits } = settle(plan, new Map(total.unread.map(({ path }) => [path, unread('cap')])));

  const whole = plan.unitCosts.reduce((sum, cost) => sum + cost, 0);
  return {
    // What stands for a file's content is shown only once it is sealed.
    files: files.map((file) => (file.signOff ? { ...file, signOff: { ...file.signOff, content: null } } : file)),
    edits,
    estimate: { calls: total.calls, inputTokens: total.inputTokens, costCents: microToCents(total.cost) },
    model: brief.model,
    capCents: microToCents(plan.cap),
    notes: [
      ...plan.notes,
      ...(files.some(({ reasonCode }) => reasonCode === 'cap')
        ? [
            `The cap would end this review early. Reading every file would cost about ${describeMicro(whole)}, and needs a cap somewhat above that.`,
          ]
        : []),
      ...(total.calls > 0 ? [ESTIMATE_NOTE] : []),
    ],
  };
}
