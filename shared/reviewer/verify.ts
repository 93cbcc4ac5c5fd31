// The second and third passes, which turn candidates into findings or discard them.
import { type Finding, isBlocking } from '../review/issue.ts';
import type { Unconfirmed } from '../review/result.ts';
import { maskText } from '../secrets/mask.ts';
import type { Piece } from '../triage/piece.ts';
import { type Candidate, ConfirmAnswer, JudgeAnswer, numbersEach } from './answers.ts';
import type { Brief } from './brief.ts';
import { type Caller, Unanswered } from './caller.ts';
import { Conversation } from './conversation.ts';
import { placeEvidence } from './evidence.ts';
import { promptFor } from './prompts.ts';
import { renderList } from './render.ts';
import { runAndRecord, type ToolRead } from './tool-reads.ts';
import { type ToolSources, toolDefinitions } from './tools.ts';

export interface Reviewer {
  brief: Brief;
  caller: Caller;
  sources: ToolSources;
}

export interface Verified {
  findings: Finding[];
  /** A doubt is listed only if it is blocking. What the second pass confirmed is listed whatever its severity. */
  unconfirmed: Unconfirmed[];
  reads: ToolRead[];
  /** Why the candidates could not all be checked, if so. */
  unread: string | null;
}

interface Checked {
  candidate: Candidate;
  basis: string;
  /** `misquoted`: confirmed, but its evidence does not stand in the diff. */
  outcome: Finding | 'refuted' | 'undecided' | 'misquoted';
}

const MAX_TITLE_CHARS = 200;
const MAX_BODY_CHARS = 2000;

/** Model text, made fit to store and show. */
export async function tidy(text: string, maxChars: number): Promise<string> {
  const chars = [...(await maskText('', text.trim()))];
  return chars.length > maxChars ? `${chars.slice(0, maxChars - 1).join('')}…` : chars.join('');
}

/** @param pieces The diffs of the candidates' files. */
export async function verify(reviewer: Reviewer, pieces: Piece[], candidates: Candidate[]): Promise<Verified> {
  const reads: ToolRead[] = [];
  let checked: Checked[] = candidates.map((candidate) => ({ candidate, basis: '', outcome: 'undecided' }));
  let findings: Finding[] = [];
  let judged = false;
  let unread: string | null = null;
  try {
    checked = await confirm(reviewer, pieces, candidates, reads);
    findings = await judge(reviewer, pieces, checked);
    judged = true;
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
  return { findings, unconfirmed, reads, unread };
}

async function confirm(
  reviewer: Reviewer,
  pieces: Piece[],
  candidates: Candidate[],
  reads: ToolRead[],
): Promise<Checked[]> {
  const { brief, caller, sources } = reviewer;
  const material = [
    renderList(
      'candidates',
      candidates.map((candidate, index) => ({ candidate: index + 1, ...candidate })),
    ),
    ...(brief.hasSnapshot ? [] : ['Only the diff is available: the rest of the repository cannot be read.']),
  ];
  const prompt = { ...promptFor('confirm', brief, pieces, material), tools: toolDefinitions(brief.hasSnapshot) };
  const conversation = new Conversation(caller, prompt, { runTools: (calls) => runAndRecord(calls, sources, reads) });
  const ask = async (): Promise<Checked[]> => {
    const answer = await conversation.answer(ConfirmAnswer, ({ verdicts }) =>
      numbersEach(
        verdicts.map(({ candidate }) => candidate),
        candidates.length,
      ),
    );
    const verdicts = answer.verdicts.toSorted((a, b) => a.candidate - b.candidate);
    return Promise.all(
      verdicts.map((verdict, index) => checkEvidence(pieces, candidates[index] as Candidate, verdict)),
    );
  };

  const first = await ask();
  const misquoted = first.flatMap(({ outcome }, index) => (outcome === 'misquoted' ? [index + 1] : []));
  if (misquoted.length === 0) return first;
  conversation.reply(
    `The evidence for candidate ${misquoted.join(', ')} does not stand at that line of its file's diff. Answer again for all candidates, quoting consecutive lines of the diff exactly.`,
  );
  const second = await ask().catch((error: unknown) => {
    if (error instanceof Unanswered) return first;
    throw error;
  });
  return first.map((entry, index) => (entry.outcome === 'misquoted' ? (second[index] ?? entry) : entry));
}

async function checkEvidence(
  pieces: Piece[],
  candidate: Candidate,
  { verdict, basis, finding }: ConfirmAnswer['verdicts'][number],
): Promise<Checked> {
  if (verdict !== 'confirmed') return { candidate, basis, outcome: verdict };
  const { path, category } = candidate;
  const hunks = pieces.filter((piece) => piece.path === path).flatMap((piece) => piece.hunks);
  if (!finding) return { candidate, basis, outcome: 'misquoted' };
  const placement = placeEvidence(hunks, finding);
  if (!placement) return { candidate: { ...candidate, severity: finding.severity }, basis, outcome: 'misquoted' };
  const text = { title: await tidy(finding.title, MAX_TITLE_CHARS), body: await tidy(finding.body, MAX_BODY_CHARS) };
  return {
    candidate,
    basis,
    outcome: { severity: finding.severity, category, source: 'model', path, ...placement, ...text },
  };
}

async function judge({ brief, caller }: Reviewer, pieces: Piece[], checked: Checked[]): Promise<Finding[]> {
  const confirmed = checked.flatMap(({ outcome, basis }) =>
    typeof outcome === 'object' ? [{ finding: outcome, basis }] : [],
  );
  if (confirmed.length === 0) return [];
  const list = confirmed.map(({ finding: { path, side, startLine, severity, title, body, fix }, basis }, index) => ({
    finding: index + 1,
    path,
    side,
    line: startLine,
    severity,
    title,
    body,
    checked: basis,
    ...(fix && { quoted: `lines ${fix.startLine} to ${fix.endLine}`, replacement: fix.replacement }),
  }));
  const shown = pieces.filter(({ path }) => list.some((entry) => entry.path === path));
  const conversation = new Conversation(caller, promptFor('judge', brief, shown, [renderList('findings', list)]));
  const { decisions } = await conversation.answer(JudgeAnswer, (answer) =>
    numbersEach(
      answer.decisions.map(({ finding }) => finding),
      list.length,
    ),
  );
  return confirmed.flatMap(({ finding }, index) => {
    const decision = decisions.find((entry) => entry.finding === index + 1);
    return decision?.keep
      ? [{ ...finding, severity: decision.severity, fix: decision.replacementIsRight ? finding.fix : null }]
      : [];
  });
}
