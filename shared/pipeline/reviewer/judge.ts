// The third pass: a fresh reader decides which confirmed findings are worth the author's time.
import { isBlocking } from '../../core/review/issue.ts';
import type { Piece } from '../triage/pieces/piece.ts';
import { JudgeAnswer, numbersEach } from './answers.ts';
import type { Checked } from './confirm.ts';
import { Conversation } from './conversation.ts';
import type { Raised } from './piece-result.ts';
import { promptFor } from './prompts.ts';
import { renderList } from './render.ts';
import type { Reviewer } from './reviewer.ts';
import { MAX_BODY_CHARS, tidy } from './tidy.ts';

export type Judged = Omit<Raised, 'unconfirmed'>;

export async function judge({ brief, caller, recall }: Reviewer, pieces: Piece[], checked: Checked[]): Promise<Judged> {
  const judged: Judged = { findings: [], suppressed: [], declined: [] };
  const confirmed = checked.flatMap(({ outcome, basis }) =>
    typeof outcome === 'object' ? [{ finding: outcome, basis }] : [],
  );
  if (confirmed.length === 0) return judged;
  const similar = await recall.similar(confirmed.map(({ finding }) => finding));
  // A dismissal excuses a blocker only where it is of that very code, which needs no model.
  const dismissalsLike = confirmed.map(({ finding }, index) => (isBlocking(finding) ? [] : similar[index]?.dismissals));
  const list = confirmed.map(
    ({ finding: { path, side, startLine, severity, title, body, fix, cites }, basis }, index) => {
      const dismissed = (dismissalsLike[index] ?? []).map(({ id, path, title, reason }) => ({
        id,
        path,
        title,
        reason,
      }));
      return {
        finding: index + 1,
        path,
        side,
        line: startLine,
        severity,
        title,
        body,
        checked: basis,
        ...(cites && { breaks: cites.text }),
        ...(fix && { quoted: `lines ${fix.startLine} to ${fix.endLine}`, replacement: fix.replacement }),
        ...(dismissed.length > 0 && { dismissed }),
      };
    },
  );
  const shown = pieces.filter(({ path }) => list.some((entry) => entry.path === path));
  const conversation = new Conversation(caller, promptFor('judge', brief, shown, [renderList('findings', list)]));
  const { decisions } = await conversation.answer(JudgeAnswer, (answer) =>
    numbersEach(
      answer.decisions.map(({ finding }) => finding),
      list.length,
    ),
  );

  for (const [index, { finding }] of confirmed.entries()) {
    const decision = decisions.find((entry) => entry.finding === index + 1);
    if (!decision) continue;
    const dismissal = dismissalsLike[index]?.find(({ id }) => id === decision.dismissedAs);
    if (decision.keep || (dismissal && isBlocking(decision))) {
      judged.findings.push({
        ...finding,
        severity: decision.severity,
        fix: decision.replacementIsRight ? finding.fix : null,
      });
      continue;
    }
    const { severity, path, startLine: line, title, body } = finding;
    const entry = { severity, path, line, title, reason: await tidy(decision.basis, MAX_BODY_CHARS) };
    if (dismissal) judged.suppressed.push({ ...entry, dismissalId: dismissal.id });
    else judged.declined.push({ ...entry, body });
  }
  return judged;
}
