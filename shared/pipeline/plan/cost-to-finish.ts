import { isCap } from '../../core/review/unread.ts';
import { microToCents } from '../budget/prices.ts';
import type { PieceResult } from '../reviewer/piece-result.ts';
import { forecast } from './forecast.ts';
import type { Plan } from './plan.ts';
import { partOf } from './workload.ts';

/** In cents; null if no cap left anything unread. @param outcomes The results of each unit. */
export function costToFinish({ workload }: Plan, outcomes: PieceResult[][]): number | null {
  const units = workload.units.flatMap((unit, index) => {
    const unread = outcomes[index]?.filter((result) => result.unread && isCap(result.unread.reasonCode)) ?? [];
    if (unread.length === 0) return [];
    // A piece with a summary was read, and only its suspicions remain.
    const toRead = unread.filter(({ summary }) => summary === null).length;
    const rest = toRead > 0 ? partOf(unit, toRead) : { ...unit, reading: null };
    return [toRead < unread.length ? { ...rest, chance: 1 } : rest];
  });
  const { cost } = forecast({ ...workload, units });
  return cost > 0 ? Math.ceil(microToCents(cost)) : null;
}
