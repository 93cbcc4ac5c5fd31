import type { Iteration } from '../../../shared/api/responses.ts';
import type { Verdict } from '../../../shared/report/verdict.ts';
import { isActive } from '../../../shared/review/transitions.ts';

/** `verdictOf` for an iteration or a notice, which carry the assessment but no result. */
export function verdictOfRound({
  state,
  assessment,
  error,
}: Pick<Iteration, 'state' | 'assessment' | 'error'>): Verdict {
  if (state === 'superseded') return 'cancelled';
  if (isActive(state)) return 'running';
  if (state === 'approved' || state === 'rejected') return state;
  if (state === 'cancelled') return error ? 'failed' : 'cancelled';
  return assessment === 'needs_discussion' ? assessment : 'changes_requested';
}
