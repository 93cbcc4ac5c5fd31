import { assess } from '../../core/review/assessment.ts';
import { byPlace, bySeverity } from '../../core/review/issue.ts';
import { isUnread, linesChanged, type Usage, wasRead } from '../../core/review/result.ts';
import type { StoredResult } from '../../core/review/stored-result.ts';
import type { PieceResult, Raised } from '../reviewer/piece-result.ts';
import type { FinishedRound } from '../rounds/finish-round.ts';
import { plainSummary, skippedSentence } from '../synthesis/plain-summary.ts';
import type { SynthesisInput } from '../synthesis/synthesis-prompt.ts';
import type { Synthesis } from '../synthesis/synthesize.ts';
import { costToFinish } from './cost-to-finish.ts';
import { settle } from './coverage.ts';
import type { Plan } from './plan.ts';

export interface Gathered extends Pick<SynthesisInput, 'files' | 'edits'>, Raised {
  /** Whether any piece was reviewed, now or earlier. */
  anyRead: boolean;
  costToFinishCents: number | null;
}

/** Joins the checks and every piece's result, in an order that does not depend on which were recalled. */
export function gather(plan: Plan, outcomes: PieceResult[][]): Gathered {
  const results = [...plan.recalled, ...outcomes.flat()];
  const unread = new Map(results.flatMap(({ path, unread }) => (unread === null ? [] : [[path, unread] as const])));
  const unconfirmed = results.flatMap((result) => result.unconfirmed);
  const { files, edits } = settle(plan, unread);
  return {
    files,
    edits,
    findings: [...plan.findings, ...results.flatMap(({ findings }) => findings)].sort(
      (a, b) => bySeverity(a, b) || byPlace(a, b),
    ),
    suppressed: results.flatMap(({ suppressed }) => suppressed),
    declined: results.flatMap(({ declined }) => declined),
    unconfirmed,
    anyRead: results.some((result) => result.unread === null),
    costToFinishCents: files.some(isUnread) ? costToFinish(plan, outcomes) : null,
  };
}

export interface ResultInput {
  plan: Plan;
  gathered: Gathered;
  /** Undefined if no model was asked. */
  synthesis: Synthesis | undefined;
  round: FinishedRound;
  model: string;
  usage: Usage;
}

export function buildResult({ plan, gathered, synthesis, round, model, usage }: ResultInput): StoredResult {
  const { files } = gathered;
  const { issues } = round;
  const open = issues.filter(({ status }) => status === 'open');
  const unconfirmed = [...gathered.unconfirmed, ...(synthesis?.unconfirmed ?? [])];
  const declined = [...gathered.declined, ...(synthesis?.declined ?? [])];
  const complete = !synthesis?.unfinished && !round.leavesPending && !files.some(isUnread);
  const filesReviewed = files.filter(wasRead).length;
  const notes = [
    ...plan.notes,
    ...round.notes,
    ...(synthesis?.unfinished
      ? [`The check across files did not finish (${synthesis.unfinished.reason}), so the review is incomplete.`]
      : []),
  ];
  return {
    summary: {
      assessment: assess({ issues, unconfirmed, declined, files, complete }),
      summary: (synthesis?.summary ?? plainSummary(files, open)) + skippedSentence(files),
      complete,
      filesReviewed,
      filesSkipped: files.length - filesReviewed,
      linesChanged: linesChanged(files),
      openIssues: open.length,
      model: plan.usesModel ? model : null,
      usage,
    },
    details: {
      issues,
      unconfirmed,
      suppressed: [...gathered.suppressed, ...(synthesis?.suppressed ?? [])],
      declined,
      newPatterns: round.newPatterns,
      principleViolations: open.flatMap(({ id, cites }) =>
        cites ? [{ issueId: id, principle: cites.text, source: cites.source }] : [],
      ),
      edits: gathered.edits,
      notes,
      costToFinishCents: gathered.costToFinishCents,
      files,
    },
  };
}
