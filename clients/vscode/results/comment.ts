import type { Issue } from '../../../shared/core/review/issue.ts';
import { printable, printableLine } from '../../../shared/service/report/printable.ts';
import { describeLapse } from '../../../shared/service/report/rounds.ts';
import { describeFix } from '../../../shared/service/report/wording.ts';
import { patternOf } from '../placement/pattern.ts';
import { replacementLines } from '../placement/pin.ts';

/** Splits text so that the odd parts are the insides of code spans. */
export const CODE_SPAN = /(?<!`)`([^`\n]+)`(?!`)/;

/** The Markdown of an issue's comment. Of the model's own, only code spans survive: no link, image or HTML. */
export function commentMarkdown(issue: Issue): string {
  const { title, body, cites, fix, side, excerpt } = issue;
  const removed = excerpt.filter(({ kind, marked }) => marked && kind === 'removed').map(({ text }) => `-${text}`);
  const change = [
    ...patternOf(issue).target.map((text) => `-${text}`),
    ...replacementLines(issue).map((text) => `+${text}`),
  ];
  return [
    `**${asText(printableLine(title).trim())}**`,
    asText(describeLapse(issue) ?? ''),
    asText(body),
    cites && asText(`Rule (${cites.source}): ${cites.text}`),
    side === 'old' && removed.length > 0 && `About removed code:\n\n${diffBlock(removed)}`,
    fix && `${fix.replacement === '' ? describeFix(fix) : 'Suggested fix:'}\n\n${diffBlock(change)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function asText(text: string): string {
  return printable(text)
    .replace(/^[ \t]+/gm, '')
    .split(CODE_SPAN)
    .map((part, index) => (index % 2 === 1 ? `\`${part}\`` : part.replace(/[!-/:-@[-`{-~]/g, '\\$&')))
    .join('');
}

function diffBlock(lines: string[]): string {
  const code = printable(lines.map((line) => line.replace(/\r$/, '')).join('\n'));
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}diff\n${code}\n${fence}`;
}
