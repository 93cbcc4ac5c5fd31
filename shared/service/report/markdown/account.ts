// What a report says besides its open issues.
import type { Result, Review } from '../../../contracts/api/responses.ts';
import { joinFacts, oneLine } from '../../../core/base/text.ts';
import type { Issue } from '../../../core/review/issue.ts';
import type { FileEntry } from '../../../core/review/result.ts';
import { describeRead, groupSkipped, listPaths } from '../coverage.ts';
import { sections } from '../reporter.ts';
import { describeClosure } from '../rounds.ts';
import { signOffSections } from '../sign-off.ts';
import { CLOSED_TITLE, closedIssues, DECLINED_TITLE, UNCONFIRMED_TITLE, whyDeclined } from '../verdict.ts';
import { describeBill, locationOf } from '../wording.ts';
import { code, literal, proseLine, titled } from './escape.ts';
import { renderBrief, withAsides } from './issue.ts';

const PATHS_SHOWN = 10;

export function renderUnconfirmed({ unconfirmed }: Result): string {
  const suspicions = unconfirmed.map(({ severity, title, reason, path, line }) =>
    renderBrief(severity, `${title} (${reason})`, `${path}:${line}`),
  );
  return titled(UNCONFIRMED_TITLE, suspicions);
}

export function renderDeclined({ declined }: Pick<Result, 'declined'>): string {
  const findings = declined.map(({ severity, title, body, reason, path, line }) =>
    withAsides(
      renderBrief(severity, title, `${path}:${line}`),
      proseLine(oneLine(body)),
      proseLine(whyDeclined(reason)),
    ),
  );
  return titled(DECLINED_TITLE, findings);
}

/** The files that wait for a person, and those whose approval was carried over. */
export function renderSignOffs({ files }: Pick<Result, 'files'>, review?: Pick<Review, 'state'>): string {
  return sections(
    ...signOffSections(files, PATHS_SHOWN, review).map(({ title, groups }) =>
      titled(
        title,
        groups.map((group) => `- ${literal(group.label)}: ${listPaths(group, code)}`),
      ),
    ),
  );
}

export function renderCoverage({ notes, files, usage, model }: Result): string {
  return titled('Coverage and cost', [
    ...ledger('Read', files, notes),
    `- **Billed** ${literal(joinFacts(...describeBill(usage, model)))}`,
  ]);
}

export function ledger(readLabel: string, files: FileEntry[], notes: string[]): string[] {
  return [
    ...notes.map((note) => `- **Note** ${proseLine(note)}`),
    `- **${readLabel}** ${describeRead(files)}`,
    ...groupSkipped(files, PATHS_SHOWN).map(
      (group) => `- **Skipped** ${literal(group.label)}: ${listPaths(group, code)}`,
    ),
  ];
}

export function renderClosed(issues: Issue[]): string {
  const closed = closedIssues(issues).map((issue) =>
    withAsides(
      renderBrief(issue.status, issue.title, locationOf(issue)),
      joinFacts(issue.status === 'dismissed' && code(issue.id), proseLine(describeClosure(issue))),
    ),
  );
  return titled(CLOSED_TITLE, closed);
}
