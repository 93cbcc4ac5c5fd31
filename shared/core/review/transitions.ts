import { WinnowError } from '../base/errors.ts';

export const REVIEW_STATES = [
  'new',
  'pending_review',
  'under_review',
  're_review',
  'changes_requested',
  'approved',
  'rejected',
  'cancelled',
] as const;
export type ReviewState = (typeof REVIEW_STATES)[number];

/** `pass` and `request_changes` end an iteration; `approve` and `reject` are a person's decisions. */
export type ReviewEvent =
  'submit' | 'start' | 'pass' | 'request_changes' | 'approve' | 'reject' | 'resubmit' | 'cancel' | 'fail';

const STOP = { cancel: 'cancelled', fail: 'cancelled' } as const;
const AGAIN = { resubmit: 're_review' } as const;

export const TRANSITIONS: Record<ReviewState, Partial<Record<ReviewEvent, ReviewState>>> = {
  new: { submit: 'pending_review', ...STOP },
  pending_review: { start: 'under_review', ...AGAIN, ...STOP },
  re_review: { start: 'under_review', ...AGAIN, ...STOP },
  under_review: { pass: 'approved', request_changes: 'changes_requested', ...AGAIN, ...STOP },
  changes_requested: { approve: 'approved', reject: 'rejected', ...AGAIN, ...STOP },
  approved: AGAIN,
  rejected: AGAIN,
  cancelled: AGAIN,
};

export function transition(state: ReviewState, event: ReviewEvent): ReviewState {
  const next = TRANSITIONS[state][event];
  if (next) return next;
  const from = REVIEW_STATES.filter((candidate) => TRANSITIONS[candidate][event]);
  throw new WinnowError(
    'illegal_transition',
    `Cannot ${event} a review that is ${state}. That works only on one that is ${from.join(' or ')}.`,
  );
}

/** Whether an iteration is waiting or running. */
export function isActive(state: ReviewState): boolean {
  return state === 'new' || state === 'pending_review' || state === 're_review' || state === 'under_review';
}
