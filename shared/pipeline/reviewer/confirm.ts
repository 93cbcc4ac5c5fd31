// One conversation checks each candidate against the code and weighs it. Its evidence is checked against the diff.
import type { Hunk } from '../../core/diff/file-diff.ts';
import { type Finding, isBlocking, type ToolRead } from '../../core/review/issue.ts';
import { THINKING_TOKENS } from '../budget/worst-case.ts';
import type { PastIssue } from '../memory/recall/recall.ts';
import type { Piece } from '../triage/pieces/piece.ts';
import { type Candidate, ConfirmAnswer, numbersEach } from './answers.ts';
import type { Brief } from './brief.ts';
import { Unanswered } from './caller.ts';
import { cite } from './cite.ts';
import { Conversation } from './conversation.ts';
import { placeEvidence } from './evidence.ts';
import { promptFor } from './prompts.ts';
import { renderList } from './render.ts';
import type { Reviewer } from './reviewer.ts';
import { surroundings } from './surroundings.ts';
import { MAX_BODY_CHARS, MAX_TITLE_CHARS, tidy } from './tidy.ts';
import { runAndRecord } from './tool-reads.ts';
import { toolDefinitions } from './tools.ts';

const TOKENS_OF_A_VERDICT = 300;

export interface Checked {
  candidate: Candidate;
  basis: string;
  /** `misquoted`: confirmed, but its evidence does not stand in the diff. `hurried`: the cap cut the check short. */
  outcome: Finding | 'refuted' | 'undecided' | 'misquoted' | 'hurried';
  /** Why a finding is not worth raising, if so. */
  declined?: string | undefined;
  dismissalId?: string | undefined;
  /** What a hurried check would have got further with, in micro-dollars. */
  lacked?: number;
}

export async function confirm(
  reviewer: Reviewer,
  pieces: Piece[],
  candidates: Candidate[],
  reads: ToolRead[],
): Promise<Checked[]> {
  const { brief, caller, sources, recall } = reviewer;
  const similar = await recall.similar(
    candidates.map(({ path, category, title, concern }) => ({ path, category, title, body: concern })),
  );
  // That a like issue was dismissed must not talk the model out of a blocker.
  const dismissed = candidates.map((candidate, index) =>
    (isBlocking(candidate) ? [] : (similar[index]?.dismissals ?? [])).map(({ id, path, title, reason }) => ({
      id,
      path,
      title,
      reason,
    })),
  );
  const material = [
    ...(brief.hasSnapshot ? await surroundings(candidates, pieces, sources, reads) : []),
    renderList(
      'candidates',
      candidates.map(({ needs, ...candidate }, index) => ({
        candidate: index + 1,
        ...candidate,
        ...pastIssues(candidate, similar[index]?.past ?? []),
        ...(dismissed[index]?.length ? { dismissed: dismissed[index] } : {}),
      })),
    ),
    ...(brief.hasSnapshot ? [] : ['Only the diff is available: the rest of the repository cannot be read.']),
  ];
  const prompt = { ...promptFor('confirm', brief, pieces, material), tools: toolDefinitions(brief.hasSnapshot) };
  const conversation = new Conversation(caller, prompt, {
    leastTokens: THINKING_TOKENS + TOKENS_OF_A_VERDICT * candidates.length,
    needs: Math.max(0, ...candidates.map(({ needs = 0 }) => needs)),
    runTools: (calls) => runAndRecord(calls, sources, reads),
  });
  const ask = async (): Promise<Checked[]> => {
    const answer = await conversation.answer(ConfirmAnswer, ({ verdicts }) =>
      numbersEach(
        verdicts.map(({ candidate }) => candidate),
        candidates.length,
      ),
    );
    const verdicts = answer.verdicts.toSorted((a, b) => a.candidate - b.candidate);
    return Promise.all(
      verdicts.map(async (verdict, index): Promise<Checked> => {
        const checked = await checkEvidence(brief, pieces, candidates[index] as Candidate, verdict);
        const declined = verdict.finding?.declined?.trim() || undefined;
        if (conversation.lacked !== undefined && needsFullCheck({ ...checked, declined }))
          return { ...checked, outcome: 'hurried', lacked: conversation.lacked };
        const dismissalId = dismissed[index]?.find(({ id }) => id === verdict.finding?.dismissedAs)?.id;
        return { ...checked, declined, dismissalId };
      }),
    );
  };

  const first = await ask();
  const misquoted = first.flatMap(({ outcome }, index) => (outcome === 'misquoted' ? [index + 1] : []));
  if (misquoted.length === 0) return first;
  conversation.reply(
    `The evidence for candidate ${misquoted.join(', ')} does not stand at that line of its file's diff. Answer again for all candidates, quoting whole, consecutive lines of the diff exactly.`,
  );
  const second = await ask().catch((error: unknown) => {
    if (error instanceof Unanswered) return first;
    throw error;
  });
  return first.map((entry, index) => (entry.outcome === 'misquoted' ? (second[index] ?? entry) : entry));
}

/** A model that was not allowed to look further may raise a blocker, but not refute, decline or lower one. */
function needsFullCheck({ candidate, outcome, declined }: Checked): boolean {
  if (outcome === 'undecided') return true;
  if (outcome === 'misquoted' || !isBlocking(candidate)) return false;
  return typeof outcome !== 'object' || declined !== undefined || !isBlocking(outcome);
}

function pastIssues(candidate: Candidate, all: PastIssue[]): object {
  const past = all.filter(({ status }) => status !== 'dismissed' || !isBlocking(candidate));
  return past.length > 0 ? { similarPastIssues: past.map(({ path, title, status }) => ({ path, title, status })) } : {};
}

async function checkEvidence(
  brief: Brief,
  pieces: Piece[],
  candidate: Candidate,
  { verdict, basis, finding }: ConfirmAnswer['verdicts'][number],
): Promise<Checked> {
  if (verdict !== 'confirmed') return { candidate, basis, outcome: verdict };
  const { path, category } = candidate;
  const own = pieces.filter((piece) => piece.path === path);
  if (!finding) return { candidate, basis, outcome: 'misquoted' };
  const hunksOf = (areViews: boolean): Hunk[] =>
    own.flatMap(({ isView = false, hunks }) => (isView === areViews ? hunks : []));
  // A view's lines are not the file's text, so nothing can be put in their place.
  const placement =
    placeEvidence(hunksOf(false), finding) ?? placeEvidence(hunksOf(true), { ...finding, replacement: null });
  if (!placement) return { candidate: { ...candidate, severity: finding.severity }, basis, outcome: 'misquoted' };
  const cites = finding.breaks && cite(brief, path, finding.breaks);
  const text = { title: await tidy(finding.title, MAX_TITLE_CHARS), body: await tidy(finding.body, MAX_BODY_CHARS) };
  return {
    candidate,
    basis,
    outcome: {
      severity: finding.severity,
      category,
      source: 'model',
      path,
      ...placement,
      ...text,
      ...(cites && { cites }),
    },
  };
}
