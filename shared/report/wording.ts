import type { Iteration, Progress, Quote, ReviewSummary } from '../api/responses.ts';
import type { ExcerptLine, Finding, Fix } from '../review/issue.ts';
import type { Usage } from '../review/result.ts';

/** Quicker than toLocaleString, whose first call loads locale data. */
export function grouped(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function count(amount: number, noun: string): string {
  return `${grouped(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Small sums keep more decimals, so that a real bill never reads as nothing. */
export function dollars(cents: number): string {
  if (Number.isInteger(cents) || cents >= 10) return `$${(cents / 100).toFixed(2)}`;
  return `$${Math.max(cents / 100, 0.0001).toFixed(cents < 1 ? 4 : 3)}`;
}

export function duration(milliseconds: number): string {
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function age(time: string, now: Date): string {
  const minutes = Math.floor((now.getTime() - Date.parse(time)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return `${count(Math.floor(minutes / (24 * 60)), 'day')} ago`;
}

export function joinFacts(...facts: (string | false | null | undefined)[]): string {
  return facts.filter(Boolean).join(' · ');
}

export function oneLine(text: string): string {
  return text.trim().replace(/\s+/g, ' ');
}

export function shortCommit(id: string): string {
  return id.slice(0, 8);
}

function lineRange({ startLine, endLine }: { startLine: number; endLine: number }): string {
  return endLine > startLine ? `${startLine}-${endLine}` : String(startLine);
}

export function locationOf(finding: Pick<Finding, 'path' | 'startLine' | 'endLine'>): string {
  return finding.startLine === 0 ? finding.path : `${finding.path}:${lineRange(finding)}`;
}

export const SIGNS: Record<ExcerptLine['kind'], string> = { added: '+', removed: '-', context: ' ' };
/** A minified line would otherwise fill the report. */
const LONGEST_EXCERPT_LINE = 300;

export function excerptText({ text }: ExcerptLine): string {
  return text.length > LONGEST_EXCERPT_LINE ? `${text.slice(0, LONGEST_EXCERPT_LINE)}…` : text;
}

export function describeFix(fix: Fix): string {
  const lines = `${fix.endLine > fix.startLine ? 'lines' : 'line'} ${lineRange(fix)}`;
  return fix.replacement === '' ? `Fix: delete ${lines}.` : `Fix: replace ${lines} with`;
}

export function subjectOf({ repo, pr, branch }: ReviewSummary): string {
  return joinFacts(repo, pr === null ? branch : `PR ${pr}`);
}

export function identityOf(review: ReviewSummary): string {
  const iteration = review.iteration > 1 && `iteration ${review.iteration}`;
  return joinFacts(`${review.type} review ${review.id}`, iteration, subjectOf(review));
}

/** The money, the work that it paid for, and the tokens if any were used. */
export function billOf(usage: Usage, model: string | null): { spent: string; work: string; tokens?: string } {
  const time = duration(usage.durationMs);
  if (usage.calls === 0 && usage.costCents === 0) return { spent: '$0.00', work: joinFacts('no model calls', time) };
  return {
    spent: `${dollars(usage.costCents)} of a ${dollars(usage.capCents)} cap`,
    work: joinFacts(count(usage.calls, 'call') + (model ? ` to ${model}` : ''), time),
    tokens: `${count(usage.inputTokens, 'token')} in, ${grouped(usage.outputTokens)} out`,
  };
}

/** One line for the money, and one for the tokens if any were used. */
export function describeBill(usage: Usage, model: string | null): string[] {
  const { spent, work, tokens } = billOf(usage, model);
  return [joinFacts(spent, work), ...(tokens ? [tokens] : [])];
}

export function describeEstimate({ estimate, capCents, model }: Quote): string {
  if (estimate.calls === 0) return joinFacts('$0.00', 'no model calls');
  return joinFacts(
    `about ${dollars(estimate.costCents)}, never more than ${dollars(capCents)}`,
    `${count(estimate.calls, 'call')} to ${model}`,
    `${count(estimate.inputTokens, 'token')} in`,
  );
}

const STAGES: Record<Progress['stage'], string> = {
  queued: 'Waiting to start',
  preparing: 'Running checks',
  reviewing: 'Reviewing',
  synthesizing: 'Summing up',
};

export function describeProgress({ stage, filesDone, filesTotal, costCents, capCents }: Progress): string {
  if (filesTotal === 0) return STAGES[stage];
  return joinFacts(
    STAGES[stage],
    `${grouped(filesDone)} of ${count(filesTotal, 'file')}`,
    `${dollars(costCents)} of ${dollars(capCents)}`,
  );
}

export const ITERATION_COLUMNS = ['Iteration', 'State', 'Open', 'Cost', 'Commit', 'Requested'];

export function iterationCells(iteration: Iteration, now: Date): string[] {
  const { number, state, error, assessment, openIssues, usage, headCommit, requestedAt } = iteration;
  const cause = error?.code ?? (state === 'changes_requested' && assessment === 'needs_discussion' ? assessment : null);
  return [
    String(number),
    cause ? `${state} (${cause})` : state,
    String(openIssues ?? '-'),
    dollars(usage.costCents),
    headCommit ? shortCommit(headCommit) : '-',
    age(requestedAt, now),
  ];
}

export const REVIEW_COLUMNS = ['Review', 'State', 'Type', 'Open', 'Cost', 'Updated', 'Change'];

export function reviewCells(review: ReviewSummary, now: Date): string[] {
  const { id, state, type, result, updatedAt } = review;
  const cost = result ? dollars(result.usage.costCents) : '-';
  return [id, state, type, String(result?.openIssues ?? '-'), cost, age(updatedAt, now), subjectOf(review)];
}

export const NO_REVIEWS = 'No reviews found.';
export const MORE_REVIEWS = 'There are more. Raise --limit, or narrow the list with --state.';

/** Never leaves half of a surrogate pair. */
export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}
