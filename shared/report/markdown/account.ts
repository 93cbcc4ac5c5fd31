// What a report says besides its open issues.
import type { Result } from '../../api/responses.ts';
import type { Issue } from '../../review/issue.ts';
import type { FileEntry } from '../../review/result.ts';
import { describeRead, groupSkipped, listPaths } from '../coverage.ts';
import { describeDismissal } from '../rounds.ts';
import { closedIssues } from '../verdict.ts';
import { describeBill, joinFacts, locationOf } from '../wording.ts';
import { code, literal, proseLine, titled } from './escape.ts';
import { renderBrief, withAsides } from './issue.ts';

const PATHS_SHOWN = 10;

export function renderUnconfirmed({ unconfirmed }: Result): string {
  const suspicions = unconfirmed.map(({ severity, title, reason, path, line }) =>
    renderBrief(severity, `${title} (${reason})`, `${path}:${line}`),
  );
  return titled('Suspected, but not confirmed', suspicions);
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
      issue.status === 'dismissed' &&
        joinFacts(code(issue.id), issue.dismissal && proseLine(describeDismissal(issue.dismissal))),
    ),
  );
  return titled('No longer open', closed);
}
