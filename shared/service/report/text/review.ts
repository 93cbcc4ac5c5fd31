import type { Iteration, Result, Review } from '../../../contracts/api/responses.ts';
import { joinFacts, oneLine } from '../../../core/base/text.ts';
import type { Issue } from '../../../core/review/issue.ts';
import { describeRead, listPaths, type PathGroup } from '../coverage.ts';
import { nextSteps } from '../next-steps.ts';
import { printableLine } from '../printable.ts';
import { lines, sections } from '../reporter.ts';
import { describeClosure, describeLapse, describeRound, standingOf } from '../rounds.ts';
import { describeScope, gapsOf } from '../scope.ts';
import { signOffSections } from '../sign-off.ts';
import {
  CLOSED_TITLE,
  closedIssues,
  DECLINED_TITLE,
  describeDecision,
  openIssues,
  tally,
  UNCONFIRMED_TITLE,
  VERDICT_LABELS,
  type Verdict,
  verdictOf,
  whyDeclined,
} from '../verdict.ts';
import {
  describeBill,
  describeProgress,
  ITERATION_COLUMNS,
  identityOf,
  iterationCells,
  locationOf,
} from '../wording.ts';
import { renderAside, renderBrief, renderIssue, severityPaint } from './issue.ts';
import { renderLearned } from './learned.ts';
import { labelled, renderNotes, renderSkipped, renderSteps, titled } from './ledger.ts';
import { renderMigration } from './migration.ts';
import type { Paint, Screen } from './screen.ts';

const SIGN_OFF_PATHS_SHOWN = 20;

export function renderReview(screen: Screen, review: Review, onServer = false): string {
  const { result } = review;
  const issues = result?.issues ?? [];
  return sections(
    renderHeading(screen, review),
    ...openIssues(issues).map((issue) => renderIssue(screen, issue, review.iteration)),
    renderClosed(screen, issues),
    result && renderRemarks(screen, review, result),
    result && renderMigration(screen, result),
    result && renderLedger(screen, result),
    renderSteps(screen, 'Next', nextSteps(review, onServer)),
  );
}

export function renderStatus(
  screen: Screen,
  review: Review,
  iterations: Iteration[],
  now: Date,
  onServer = false,
): string {
  const { result } = review;
  const open = openIssues(result?.issues ?? []).map((issue) =>
    lines(
      renderBrief(
        screen,
        issue.severity,
        severityPaint(screen, issue.severity),
        issue.title,
        joinFacts(locationOf(issue), standingOf(issue, review.iteration)),
      ),
      renderAside(screen, describeLapse(issue) ?? ''),
    ),
  );
  return sections(
    renderHeading(screen, review),
    screen.table(
      ITERATION_COLUMNS,
      iterations.map((iteration) => iterationCells(iteration, now)),
    ),
    titled(screen, 'Open issues', open),
    result && renderRemarks(screen, review, result),
    result && renderLedger(screen, result),
    renderSteps(screen, 'Next', nextSteps(review, onServer)),
  );
}

export function renderClosed(screen: Screen, issues: Issue[]): string {
  const { green, dim } = screen.colors;
  const closed = closedIssues(issues).map((issue) =>
    lines(
      renderBrief(screen, issue.status, issue.status === 'fixed' ? green : dim, issue.title, locationOf(issue)),
      renderAside(screen, joinFacts(issue.status === 'dismissed' && issue.id, describeClosure(issue))),
    ),
  );
  return titled(screen, CLOSED_TITLE, closed);
}

function verdictPaint({ colors }: Screen, verdict: Verdict): Paint {
  if (verdict === 'approved') return colors.green;
  if (verdict === 'running') return colors.cyan;
  return verdict === 'needs_discussion' || verdict === 'cancelled' ? colors.yellow : colors.red;
}

function renderHeading(screen: Screen, review: Review): string {
  const { bold, dim, yellow } = screen.colors;
  const verdict = verdictOf(review);
  const detail = review.progress ? describeProgress(review.progress) : tally(review);
  const label = bold(verdictPaint(screen, verdict)(VERDICT_LABELS[verdict]));
  const scope = describeScope(review);
  const round = describeRound(review);
  const paragraphs = [review.error?.message, describeDecision(review), review.result?.summary];
  return sections(
    lines(
      screen.wrap(detail ? `${label}  ${detail}` : label),
      screen.wrap(dim(printableLine(identityOf(review)))),
      scope && screen.wrap(printableLine(scope)),
      ...gapsOf(review).map(({ text }) => screen.wrap(yellow(printableLine(text)))),
      round && screen.wrap(round),
    ),
    ...paragraphs.map((paragraph) => paragraph && screen.prose(paragraph)),
  );
}

/** What a result holds besides its issues and its account. */
function renderRemarks(screen: Screen, review: Review, result: Result): string {
  return sections(
    renderUnconfirmed(screen, result),
    renderDeclined(screen, result),
    renderSignOffs(screen, review, result),
    renderLearned(screen, result),
  );
}

function renderDeclined(screen: Screen, { declined }: Result): string {
  const findings = declined.map(({ severity, title, body, reason, path, line }) =>
    lines(
      renderBrief(screen, severity, severityPaint(screen, severity), title, `${path}:${line}`),
      renderAside(screen, oneLine(body)),
      renderAside(screen, whyDeclined(reason)),
    ),
  );
  return titled(screen, DECLINED_TITLE, findings);
}

function renderSignOffs(screen: Screen, review: Review, { files }: Result): string {
  const entry = (group: PathGroup): string =>
    screen.wrap(`${printableLine(group.label)}: ${screen.colors.cyan(listPaths(group, printableLine))}`, '  ');
  return sections(
    ...signOffSections(files, SIGN_OFF_PATHS_SHOWN, review).map(({ title, groups }) =>
      titled(screen, title, groups.map(entry)),
    ),
  );
}

function renderUnconfirmed(screen: Screen, { unconfirmed }: Result): string {
  const suspicions = unconfirmed.map(({ severity, title, reason, path, line }) =>
    renderBrief(screen, severity, severityPaint(screen, severity), `${title} (${reason})`, `${path}:${line}`),
  );
  return titled(screen, UNCONFIRMED_TITLE, suspicions);
}

function renderLedger(screen: Screen, { notes, files, usage, model }: Result): string {
  return lines(
    renderNotes(screen, notes),
    labelled(screen, 'Read', [describeRead(files)]),
    renderSkipped(screen, files),
    labelled(screen, 'Billed', describeBill(usage, model).map(printableLine)),
  );
}
