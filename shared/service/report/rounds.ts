// What earlier iterations and the repository's memory add to a report.
import type { Review } from '../../contracts/api/responses.ts';
import { grouped } from '../../core/base/text.ts';
import type { DismissalNote, Issue } from '../../core/review/issue.ts';
import type { Step } from './reporter.ts';

export type Standing = 'new' | 'still open';

/** Null in a first iteration, where every issue is new. */
export function standingOf({ status, since }: Issue, iteration: number): Standing | null {
  if (iteration < 2 || status !== 'open') return null;
  return since === iteration ? 'new' : 'still open';
}

/** Such as "Issues: 1 new, 2 still open, 0 fixed". */
export function describeRound({ iteration, result }: Review): string | null {
  if (iteration < 2 || !result?.issues.length) return null;
  const labels = result.issues.map((issue) => standingOf(issue, iteration) ?? issue.status);
  const rare = (['dismissed', 'withdrawn'] as const).filter((status) => labels.includes(status));
  const counts = ['new', 'still open', 'fixed', ...rare].map(
    (name) => `${grouped(labels.filter((label) => label === name).length)} ${name}`,
  );
  return `Issues: ${counts.join(', ')}`;
}

/** Such as "by ci: Intended". Empty if neither is known. */
export function describeDismissal({ by, reason }: Omit<DismissalNote, 'at'>): string {
  return [by && `by ${by}`, reason].filter(Boolean).join(': ');
}

/** Why an issue that was once dismissed is open. Null for any other. */
export function describeLapse({ status, lapsed }: Issue): string | null {
  if (status !== 'open' || !lapsed) return null;
  const { by, reason } = lapsed;
  return `The code has changed since this was dismissed${by ? ` by ${by}` : ''}${reason ? `: ${reason}` : '.'}`;
}

/** What a closed issue's status alone does not say. May be empty. */
export function describeClosure({ status, dismissal }: Issue): string {
  if (status === 'withdrawn') return 'Its rule was changed or removed.';
  return status === 'dismissed' && dismissal ? describeDismissal(dismissal) : '';
}

export const SUPPRESSED_TITLE = 'Held back by earlier dismissals';
export const PROPOSED_TITLE = 'Proposed principles';

export function undoSuppression(dismissalId: string): Step {
  return { advice: 'To undo, run this and resubmit', command: `winnow memory remove ${dismissalId}` };
}

export function acceptPattern(id: string): Step {
  return { advice: 'To accept', command: `winnow memory accept ${id}` };
}
