import type { Result } from '../../../contracts/api/responses.ts';
import { printableLine } from '../printable.ts';
import type { Step } from '../reporter.ts';
import { lines, sections } from '../reporter.ts';
import { acceptPattern, PROPOSED_TITLE, SUPPRESSED_TITLE, undoSuppression } from '../rounds.ts';
import { BRIEF_INDENT, renderAside, renderBrief } from './issue.ts';
import { renderCommand, titled } from './ledger.ts';
import type { Screen } from './screen.ts';

/** What the repository's memory held back, and what this review would add to it. */
export function renderLearned(screen: Screen, { suppressed, newPatterns }: Result): string {
  const { dim } = screen.colors;
  const renderStep = (step: Step, indent: string): string =>
    renderCommand(screen, screen.wrap(dim(`${step.advice}:`), indent), step, indent.length);
  const held = suppressed.map(({ severity, title, path, line, reason, dismissalId }) =>
    lines(
      renderBrief(screen, severity, dim, title, `${path}:${line}`),
      renderAside(screen, reason),
      renderStep(undoSuppression(dismissalId), BRIEF_INDENT),
    ),
  );
  const proposed = newPatterns.map(({ id, text, domain }) =>
    lines(
      screen.wrap(`${printableLine(text)}  ${dim(printableLine(domain))}`, '  '),
      renderStep(acceptPattern(id), '    '),
    ),
  );
  return sections(titled(screen, SUPPRESSED_TITLE, held), titled(screen, PROPOSED_TITLE, proposed));
}
