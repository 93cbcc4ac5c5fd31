import { isCap } from '../../core/review/unread.ts';
import { microToCents } from '../budget/prices.ts';
import type { PieceResult } from '../reviewer/piece-result.ts';
import type { Plan } from './plan.ts';

/** In cents; null if no cap left anything unread. @param outcomes The results of each unit. */
export function costToFinish({ unitCosts }: Plan, outcomes: PieceResult[][]): number | null {
  const cost = outcomes.reduce((sum, results, unit) => {
    const unread = results.filter((result) => result.unread && isCap(result.unread.reasonCode)).length;
    return sum + (unread > 0 ? ((unitCosts[unit] ?? 0) * unread) / results.length : 0);
  }, 0);
  return cost > 0 ? Math.ceil(microToCents(cost)) : null;
}
