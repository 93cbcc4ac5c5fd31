import type { Issue } from '../../../shared/core/review/issue.ts';
import { MASK } from '../../../shared/core/secrets/secret.ts';
import { isWhole, patternOf, standsAt } from './pattern.ts';
import { type Pin, replacementLines, type TextEdit } from './pin.ts';

export type FixPlan = { edit: TextEdit } | { refusal: string };

/** The edit that applies an issue's fix, if the lines that it replaces are provably the ones that were reviewed. */
export function planFix(issue: Issue, pin: Pin, lines: string[], eol: string): FixPlan {
  const { fix } = issue;
  if (!fix || issue.side === 'old') return { refusal: 'This issue has no suggested fix.' };
  if (pin.state === 'applied') return { refusal: 'The fix has already been applied.' };
  const { target } = patternOf(issue);
  if ([fix.replacement, ...target].some((text) => text.includes(MASK))) {
    return { refusal: 'The fix was not applied, because it would overwrite a secret that the reviewer never saw.' };
  }
  const coversTarget = fix.startLine === issue.startLine && fix.endLine - fix.startLine + 1 === target.length;
  if (!coversTarget || !target.every(isWhole)) {
    return {
      refusal: "The fix was not applied, because its code is too long to check. Copy it from the issue's comment.",
    };
  }
  if (pin.state === 'changed' || !standsAt(target, lines, pin.start)) {
    return { refusal: 'The fix was not applied, because the code has changed since the review. Review it again.' };
  }

  const last = pin.start + target.length - 1;
  const startOf = (line: number): TextEdit['range']['start'] => ({ line, character: 0 });
  const endOf = (line: number): TextEdit['range']['end'] => ({ line, character: lines[line]?.length ?? 0 });
  if (fix.replacement !== '') {
    return {
      edit: { range: { start: startOf(pin.start), end: endOf(last) }, text: replacementLines(issue).join(eol) },
    };
  }
  // A deletion takes one line break with it: the one after, or at the end of the file the one before.
  const range =
    last + 1 < lines.length
      ? { start: startOf(pin.start), end: startOf(last + 1) }
      : { start: pin.start > 0 ? endOf(pin.start - 1) : startOf(0), end: endOf(last) };
  return { edit: { range, text: '' } };
}
