// Takes candidates through the second and third passes.
import { isBlocking } from '../review/issue.ts';
import type { Unconfirmed } from '../review/result.ts';
import type { Piece } from '../triage/piece.ts';
import type { Candidate } from './answers.ts';
import { Unanswered } from './caller.ts';
import { type Checked, confirm } from './confirm.ts';
import { type Judged, judge } from './judge.ts';
import type { Reviewer } from './reviewer.ts';
import { MAX_BODY_CHARS, MAX_TITLE_CHARS, tidy } from './tidy.ts';
import type { ToolRead } from './tool-reads.ts';

export interface Verified extends Judged {
  /** A doubt is listed only if it is blocking. What the second pass confirmed is listed whatever its severity. */
  unconfirmed: Unconfirmed[];
  reads: ToolRead[];
  /** Why the candidates could not all be checked, if so. */
  unread: string | null;
}

/** @param pieces The diffs of the candidates' files. */
export async function verify(reviewer: Reviewer, pieces: Piece[], candidates: Candidate[]): Promise<Verified> {
  const reads: ToolRead[] = [];
  let checked: Checked[] = candidates.map((candidate) => ({ candidate, basis: '', outcome: 'undecided' }));
  let judged: Judged | undefined;
  let unread: string | null = null;
  try {
    checked = await confirm(reviewer, pieces, candidates, reads);
    judged = await judge(reviewer, pieces, checked);
    // The model failed rather than the code passed, so another iteration should try again.
    if (checked.some(({ outcome }) => outcome === 'misquoted'))
      unread = 'a finding quoted code that is not in the change';
  } catch (error) {
    if (!(error instanceof Unanswered)) throw error;
    unread = error.message;
  }

  const unconfirmed: Unconfirmed[] = [];
  for (const { candidate, basis, outcome } of checked) {
    const isFinding = typeof outcome === 'object';
    const { severity, title } = isFinding ? outcome : candidate;
    if (outcome === 'refuted' || (isFinding && judged) || (outcome === 'undecided' && !isBlocking({ severity })))
      continue;
    const { path } = candidate;
    const line = isFinding
      ? outcome.startLine
      : (candidate.line ?? pieces.find((piece) => piece.path === path)?.hunks[0]?.newStart ?? 1);
    const reason = outcome === 'undecided' && basis ? basis : (unread ?? 'no reason was given');
    unconfirmed.push({
      severity,
      path,
      line,
      title: await tidy(title, MAX_TITLE_CHARS),
      reason: await tidy(reason, MAX_BODY_CHARS),
    });
  }
  return { findings: [], suppressed: [], ...judged, unconfirmed, reads, unread };
}
