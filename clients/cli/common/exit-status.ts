import type { Verdict } from '../../../shared/service/report/verdict.ts';

export const EXIT = { ok: 0, changesRequested: 1, failed: 2, needsDiscussion: 3 } as const;

/** How a command hands over its exit status. */
export type Finish = (status: number) => void;

export const FAIL_ON = ['incomplete', 'blocking', 'never'] as const;
export type FailOn = (typeof FAIL_ON)[number];

export function exitStatus(verdict: Verdict, failOn: FailOn): number {
  switch (verdict) {
    case 'approved':
    case 'running':
      return EXIT.ok;
    case 'changes_requested':
    case 'rejected':
      return failOn === 'never' ? EXIT.ok : EXIT.changesRequested;
    case 'needs_discussion':
      return failOn === 'incomplete' ? EXIT.needsDiscussion : EXIT.ok;
    case 'cancelled':
    case 'failed':
      return EXIT.failed;
  }
}
