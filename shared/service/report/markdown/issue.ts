import { joinFacts } from '../../../core/base/text.ts';
import type { ExcerptLine, Fix, Issue } from '../../../core/review/issue.ts';
import { lines, sections } from '../reporter.ts';
import { describeLapse, standingOf } from '../rounds.ts';
import { describeFix, excerptText, locationOf, SIGNS } from '../wording.ts';
import { code, codeBlock, prose, proseLine } from './escape.ts';

export function renderIssue(issue: Issue, iteration = 1): string {
  return sections(
    `### ${proseLine(issue.title)}`,
    joinFacts(
      `**${issue.severity}**`,
      standingOf(issue, iteration),
      code(locationOf(issue)),
      issue.side === 'old' && 'removed code',
      issue.symbol && `in ${code(issue.symbol)}`,
      issue.source === 'check' ? `${issue.category} check` : issue.category,
      code(issue.id),
    ),
    renderLapse(issue),
    issue.excerpt.length > 0 && renderExcerpt(issue.excerpt),
    prose(issue.body),
    issue.cites && `Breaks: ${proseLine(issue.cites.text)} (${code(issue.cites.source)})`,
    issue.fix && renderFix(issue.fix),
  );
}

/** Empty unless an earlier dismissal no longer holds. */
export function renderLapse(issue: Issue): string {
  return proseLine(describeLapse(issue) ?? '');
}

export function renderBrief(label: string, title: string, location: string): string {
  return `- **${label}** ${proseLine(title)} · ${code(location)}`;
}

/** A list item, with further lines under it that are already escaped. */
export function withAsides(item: string, ...asides: (string | false)[]): string {
  return lines(item, ...asides.map((aside) => aside && `  - ${aside}`));
}

function renderExcerpt(excerpt: ExcerptLine[]): string {
  const digits = String(Math.max(...excerpt.map(({ line }) => line))).length;
  const rows = excerpt.map((row) =>
    `${SIGNS[row.kind]} ${String(row.line).padStart(digits)} ${row.marked ? '>' : ' '} ${excerptText(row)}`.trimEnd(),
  );
  return codeBlock(rows.join('\n'), 'diff');
}

export function renderFix(fix: Fix): string {
  return sections(describeFix(fix), fix.replacement !== '' && codeBlock(fix.replacement.replace(/\r?\n$/, '')));
}
