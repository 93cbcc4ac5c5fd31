// Results of storage format 1 held only words where later ones hold codes. Those words are fixed for good.

import { checkOfRule } from './check-of-rule.ts';
import type { Issue } from './issue.ts';
import type { ResultDetails } from './result.ts';
import type { UnreadCode } from './unread.ts';

const CODES = new Map<string, UnreadCode>([
  ['monthly cap reached', 'monthly_cap'],
  ["repository's monthly cap reached", 'repository_monthly_cap'],
  ['daily cap reached', 'daily_cap'],
  ["repository's daily cap reached", 'repository_daily_cap'],
  ['cap reached', 'cap'],
  ['checks only', 'checks_only'],
  ['no model', 'no_model'],
  ['past the file limit', 'file_limit'],
  ['too large for one iteration', 'unit_limit'],
  ['deadline reached', 'deadline'],
  ['model refused', 'refused'],
  ['no valid answer from the model', 'invalid_answer'],
  ['answer cut off', 'cut_off'],
  ['a finding quoted code that is not in the change', 'misquoted'],
  ['reviewer failed', 'reviewer_failed'],
  ['too large for the model', 'too_large_for_model'],
  ['too large', 'too_large'],
  ['line too long', 'long_line'],
  ['unknown text encoding', 'encoding'],
]);

const CHECKS: [title: RegExp, check: string][] = [
  [/ added to the repository$/, 'secret'],
  [/^Unresolved merge conflict$/, 'conflict'],
  [/^This file no longer parses$/, 'syntax'],
  [/^Lock file downloads from a new host/, 'lock_host'],
];

export function fromFormat1(details: ResultDetails): ResultDetails {
  return {
    ...details,
    issues: details.issues.map((issue) => (issue.source === 'check' ? { ...issue, check: checkOf(issue) } : issue)),
    unconfirmed: details.unconfirmed.map((doubt) => ({ ...doubt, reasonCode: CODES.get(doubt.reason) })),
    files: details.files.map((file) =>
      file.disposition === 'unreviewed' ? { ...file, reasonCode: codeOf(file.reason ?? '') } : file,
    ),
  };
}

function codeOf(reason: string): UnreadCode {
  return CODES.get(reason) ?? (reason.startsWith('requireHuman') ? 'needs_person' : 'model_fault');
}

function checkOf({ category, title, body }: Issue): string {
  const pattern = /This line matches the watch rule `(.*)`\.(?: This file has \d+ more\.)?$/s.exec(body)?.[1];
  if (category === 'rule' && pattern) return checkOfRule({ pattern });
  return CHECKS.find(([words]) => words.test(title))?.[1] ?? 'slip';
}
