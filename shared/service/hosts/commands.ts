import { COMMAND_PREFIX } from '../../contracts/ports/host.ts';
import { REVIEW_TYPES, type ReviewType } from '../../core/review/review-types.ts';

export type Command =
  | { name: 'review'; type: ReviewType }
  /** Without an id, it means the issue of the thread that it is written in. */
  | { name: 'dismiss'; issueId: string | null; reason: string }
  | { name: 'approve'; reason: string }
  | { name: 'cancel' };

const MAX_REASON_CHARS = 2000;
const LEADING_ISSUE_ID = /^`?([0-9a-f]{8})`?(?::|\s|$)/i;
const USAGE =
  'The commands are `/winnow review [TYPE]`, `/winnow dismiss [ISSUE] REASON`, `/winnow approve REASON` and `/winnow cancel`.';

/** Undefined unless the comment begins with a command. `invalid` is plain text that repeats nothing of the comment. */
export function parseCommand(body: string): Command | { invalid: string } | undefined {
  if (!COMMAND_PREFIX.test(body)) return undefined;
  const afterPrefix = body.replace(COMMAND_PREFIX, '');
  // Such as a path that begins /winnow/ or /winnow-review.
  if (/^[^\s:]/.test(afterPrefix)) return undefined;
  const [, name = '', rest = ''] = /^:?[ \t]*([\p{L}\p{N}_-]*):?(.*)$/su.exec(afterPrefix) ?? [];
  switch (name.toLowerCase()) {
    case 'review':
      return parseReview(rest);
    case 'dismiss':
      return parseDismiss(rest.trim());
    case 'approve': {
      const reason = reasonIn(rest);
      return reason ? { name: 'approve', reason } : { invalid: 'Give a reason: `/winnow approve REASON`.' };
    }
    case 'cancel':
      return { name: 'cancel' };
    default:
      return { invalid: USAGE };
  }
}

function parseReview(rest: string): Command | { invalid: string } {
  const word = /^[ \t]*(\S*)/.exec(rest)?.[1]?.toLowerCase() || 'full';
  const type = REVIEW_TYPES.find((known) => known === word);
  return type ? { name: 'review', type } : { invalid: `The review types are ${REVIEW_TYPES.join(', ')}.` };
}

function parseDismiss(rest: string): Command | { invalid: string } {
  const issueId = LEADING_ISSUE_ID.exec(rest)?.[1]?.toLowerCase() ?? null;
  const reason = reasonIn(rest.replace(LEADING_ISSUE_ID, ''));
  if (reason) return { name: 'dismiss', issueId, reason };
  return {
    invalid: "Give a reason: `/winnow dismiss ISSUE REASON`, or `/winnow dismiss REASON` in the issue's thread.",
  };
}

function reasonIn(text: string): string {
  return text.trim().slice(0, MAX_REASON_CHARS);
}
