// Takes candidates through the second and third passes.
import { isBlocking, type ToolRead } from '../../core/review/issue.ts';
import type { Unconfirmed } from '../../core/review/result.ts';
import { type Unread, unread } from '../../core/review/unread.ts';
import type { Piece } from '../triage/pieces/piece.ts';
import type { Candidate } from './answers.ts';
import { Unanswered } from './caller.ts';
import { type Checked, confirm } from './confirm.ts';
import { type Judged, judge } from './judge.ts';
import { nothingRaised, type Raised } from './piece-result.ts';
import type { Reviewer } from './reviewer.ts';
import { MAX_BODY_CHARS, MAX_TITLE_CHARS, tidy } from './tidy.ts';
import { readOfDiff, readsBehind } from './tool-reads.ts';

export interface Verified {
  /** A doubt is listed only if it is blocking. What the second pass confirmed is listed whatever its severity. */
  raised: Raised;
  /** What the outcome for that file's candidates rests on, apart from its own diff. */
  readsFor(path: string): ToolRead[];
  /** Why that file's candidates could not all be checked, if so. */
  unreadIn(path: string): Unread | null;
}

/** @param pieces The diffs of the candidates' files. */
export async function verify(reviewer: Reviewer, pieces: Piece[], candidates: Candidate[]): Promise<Verified> {
  const reads: ToolRead[] = [];
  let checked: Checked[] = candidates.map((candidate) => ({ candidate, basis: '', outcome: 'undecided' }));
  let judged: Judged | undefined;
  let stopped: Unread | null = null;
  try {
    checked = await confirm(reviewer, pieces, candidates, reads);
    judged = await judge(reviewer, pieces, checked);
  } catch (error) {
    if (!(error instanceof Unanswered)) throw error;
    stopped = error.unread;
  }
  // The model failed rather than the code passed, so another iteration should try that file again.
  const misquotes = (path: string): boolean =>
    checked.some(({ candidate, outcome }) => outcome === 'misquoted' && candidate.path === path);

  const paths = [...new Set(pieces.map(({ path }) => path))];
  const findings = (judged?.findings ?? []).map((finding) => ({
    ...finding,
    reads: readsBehind(finding.path, paths, reads),
  }));
  const unconfirmed = await listDoubts(judged ? checked.filter(isUnsettled) : checked, pieces, stopped);
  // A blocker may have been ruled out by a neighbour's diff, which the model had no need to ask for.
  const shown = paths.length > 1 ? await Promise.all(paths.map((path) => readOfDiff(reviewer.sources, path))) : [];
  const blockersIn = (path: string, all: Pick<Candidate, 'path' | 'severity'>[]): number =>
    all.filter((entry) => entry.path === path && isBlocking(entry)).length;
  return {
    raised: { ...nothingRaised(), ...judged, findings, unconfirmed },
    readsFor: (path) => (blockersIn(path, candidates) > blockersIn(path, findings) ? [...reads, ...shown] : reads),
    unreadIn: (path) => stopped ?? (misquotes(path) ? unread('misquoted') : null),
  };
}

const isUnsettled = ({ outcome }: Checked): boolean => typeof outcome !== 'object';

async function listDoubts(checked: Checked[], pieces: Piece[], stopped: Unread | null): Promise<Unconfirmed[]> {
  const doubts: Unconfirmed[] = [];
  for (const { candidate, basis, outcome } of checked) {
    const isFinding = typeof outcome === 'object';
    const { severity, title } = isFinding ? outcome : candidate;
    if (outcome === 'refuted' || (outcome === 'undecided' && !isBlocking({ severity }))) continue;
    const { path } = candidate;
    const line = isFinding
      ? outcome.startLine
      : (candidate.line ?? pieces.find((piece) => piece.path === path)?.hunks[0]?.newStart ?? 1);
    const ownDoubt = { reason: await tidy(basis || 'no reason was given', MAX_BODY_CHARS) };
    const why = outcome === 'undecided' && (basis || !stopped) ? ownDoubt : (stopped ?? unread('misquoted'));
    doubts.push({ severity, path, line, title: await tidy(title, MAX_TITLE_CHARS), ...why });
  }
  return doubts;
}
