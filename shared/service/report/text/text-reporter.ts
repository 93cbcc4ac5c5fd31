import type { Quote, ReviewPage } from '../../../contracts/api/responses.ts';
import type { Issue } from '../../../core/review/issue.ts';
import { describeRead, PLAN_COLUMNS, planOf } from '../coverage.ts';
import { printableLine } from '../printable.ts';
import { lines, type Reporter, sections } from '../reporter.ts';
import { groupBySeverity, openIssues } from '../verdict.ts';
import { describeEstimate, MORE_REVIEWS, NO_REVIEWS, REVIEW_COLUMNS, reviewCells } from '../wording.ts';
import { renderIssue, severityPaint } from './issue.ts';
import { labelled, renderNotes, renderSkipped } from './ledger.ts';
import { renderMigration } from './migration.ts';
import { renderClosed, renderReview, renderStatus } from './review.ts';
import type { Screen } from './screen.ts';

export function textReporter(screen: Screen, now: () => Date, onServer = false): Reporter {
  return {
    review: (review) => renderReview(screen, review, onServer),
    status: (review, iterations) => renderStatus(screen, review, iterations, now(), onServer),
    list: (page) => renderList(screen, page, now()),
    issues: (issues, iteration) => renderIssues(screen, issues, iteration),
    quote: (quote) => renderQuote(screen, quote),
    notice: (message) => screen.prose(message),
    listing: ({ columns, rows, notes }) =>
      sections(rows.length > 0 && screen.table(columns, rows), lines(...notes.map((note) => screen.prose(note)))),
  };
}

function renderList(screen: Screen, { reviews, cursor }: ReviewPage, now: Date): string {
  if (reviews.length === 0) return NO_REVIEWS;
  const { green, red, dim } = screen.colors;
  const paints: Record<string, (text: string) => string> = {
    approved: green,
    changes_requested: red,
    rejected: red,
    cancelled: dim,
  };
  const rows = reviews.map((review) => reviewCells(review, now));
  return sections(
    screen.table(REVIEW_COLUMNS, rows, (cell, column) => (column === 1 && paints[cell]?.(cell)) || cell),
    cursor && screen.prose(MORE_REVIEWS, '', dim),
  );
}

function renderIssues(screen: Screen, issues: Issue[], iteration?: number): string {
  const groups = groupBySeverity(openIssues(issues)).map((group) =>
    sections(
      severityPaint(screen, group.severity)(`${group.severity.toUpperCase()} (${group.issues.length})`),
      ...group.issues.map((issue) => renderIssue(screen, issue, iteration)),
    ),
  );
  return sections(sections(...groups) || 'No open issues.', renderClosed(screen, issues));
}

function renderQuote(screen: Screen, quote: Quote): string {
  const { rows, more } = planOf(quote.files);
  return sections(
    screen.wrap(`${screen.colors.bold('Dry run')}  no model was called`),
    rows.length > 0 && lines(screen.table(PLAN_COLUMNS, rows), more),
    renderMigration(screen, quote),
    lines(
      renderNotes(screen, quote.notes),
      labelled(screen, 'To read', [describeRead(quote.files)]),
      renderSkipped(screen, quote.files),
      labelled(screen, 'Quote', [printableLine(describeEstimate(quote))]),
    ),
  );
}
