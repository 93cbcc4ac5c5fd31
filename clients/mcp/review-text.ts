import { clip, count, duration, joinFacts } from '../../shared/core/base/text.ts';
import { printableLine } from '../../shared/service/report/printable.ts';
import { describeCost, describeFix, locationOf } from '../../shared/service/report/wording.ts';
import type { AgentIssue, ReviewOutcome } from './review-outcome.ts';
import { describeSignOffs, describeSkipped } from './skipped-files.ts';

/** Later issues get one line each. */
const EXPLAINED = 8;
const LONGEST_EXPLANATION = 400;

export function describeOutcome(outcome: ReviewOutcome): string {
  const { status, review_id, summary, next_step } = outcome;
  if (status === 'nothing_to_review') return summary;
  if (status === 'running') return `Review ${review_id} is still running (${summary}). ${next_step}`;
  const issues = [...outcome.blocking_issues, ...outcome.warnings, ...outcome.suggestions];
  const account = joinFacts(
    outcome.tally,
    `${count(outcome.files_reviewed, 'file')} reviewed, ${outcome.files_skipped} skipped`,
    describeCost({ costCents: outcome.estimated_cost_cents, reservedCents: outcome.reserved_cents }),
    duration(outcome.review_duration_ms),
  );
  const lines = [
    `Review ${review_id}: ${outcome.overall_assessment}${outcome.complete ? '' : ' (incomplete)'}. ${account}`,
    ...(outcome.scope ? [`Scope: ${outcome.scope}`] : []),
    ...outcome.left_out,
    summary,
    ...issues.flatMap((issue, index) => describeIssue(issue, index < EXPLAINED)),
    ...outcome.unconfirmed.map(({ path, line, title }) => `- [unconfirmed] ${path}:${line} ${title}`),
    ...outcome.declined.map(
      ({ severity, path, line, title, reason }) => `- [declined, ${severity}] ${path}:${line} ${title} (${reason})`,
    ),
    ...describeSignOffs(outcome.sign_offs),
    ...describeSkipped(outcome.skipped),
    ...outcome.notes.map((note) => `Note: ${note}`),
    ...(next_step ? [`Next: ${next_step}`] : []),
  ];
  // A path or a model's text must not be able to pass for a line of this report.
  return lines.map(printableLine).join('\n');
}

function describeIssue(issue: AgentIssue, isExplained: boolean): string[] {
  const { severity, path, side, start_line, end_line, title, body, fix, lapsed_dismissal } = issue;
  const place = locationOf({ path, startLine: start_line, endLine: end_line });
  const heading = `- [${severity}] ${place}${side === 'old' ? ' (deleted)' : ''} ${title}`;
  if (!isExplained) return [heading];
  const lines = [heading, `  ${clip(body.replace(/\s+/g, ' '), LONGEST_EXPLANATION)}`];
  if (lapsed_dismissal) lines.push(`  ${lapsed_dismissal}`);
  if (!fix || fix.replacement.length > LONGEST_EXPLANATION) return lines;
  const { replacement } = fix;
  const advice = describeFix({ startLine: fix.start_line, endLine: fix.end_line, replacement });
  return [...lines, `  ${advice}${replacement && ` ${JSON.stringify(replacement)}`}`];
}
