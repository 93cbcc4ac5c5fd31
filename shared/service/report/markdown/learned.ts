import type { Result } from '../../../contracts/api/responses.ts';
import type { Step } from '../reporter.ts';
import { sections } from '../reporter.ts';
import { acceptPattern, PROPOSED_TITLE, SUPPRESSED_TITLE, undoSuppression } from '../rounds.ts';
import { code, literal, proseLine, titled } from './escape.ts';
import { renderBrief, withAsides } from './issue.ts';

/** What the repository's memory held back, and what this review would add to it. */
export function renderLearned({ suppressed, newPatterns }: Result): string {
  const held = suppressed.map(({ severity, title, path, line, reason, dismissalId }) =>
    withAsides(
      renderBrief(severity, title, `${path}:${line}`),
      proseLine(reason),
      renderStep(undoSuppression(dismissalId)),
    ),
  );
  const proposed = newPatterns.map(({ id, text, domain }) =>
    withAsides(`- ${proseLine(text)} · ${literal(domain)}`, renderStep(acceptPattern(id))),
  );
  return sections(titled(SUPPRESSED_TITLE, held), titled(PROPOSED_TITLE, proposed));
}

export function renderStep({ advice, command }: Step): string {
  return `${literal(advice)}: ${code(command)}`;
}
