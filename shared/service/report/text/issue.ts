import { joinFacts } from '../../../core/base/text.ts';
import type { Citation, ExcerptLine, Fix, Issue, Severity } from '../../../core/review/issue.ts';
import { printableLine } from '../printable.ts';
import { lines, sections } from '../reporter.ts';
import { describeLapse, standingOf } from '../rounds.ts';
import { describeFix, excerptText, locationOf, SIGNS } from '../wording.ts';
import type { Paint, Screen } from './screen.ts';

const LABEL_WIDTH = 9;
/** Where the text of a brief begins. */
export const BRIEF_INDENT = ' '.repeat(LABEL_WIDTH + 3);

export function severityPaint({ colors }: Screen, severity: Severity): Paint {
  const color = { critical: colors.red, high: colors.red, medium: colors.yellow, low: colors.cyan }[severity];
  return (text) => colors.bold(color(text));
}

export function renderIssue(screen: Screen, issue: Issue, iteration = 1): string {
  const { bold, dim, cyan, yellow } = screen.colors;
  const facts = joinFacts(
    standingOf(issue, iteration),
    issue.side === 'old' && 'removed code',
    issue.symbol && `in ${issue.symbol}`,
    issue.source === 'check' ? `${issue.category} check` : issue.category,
    issue.id,
  );
  const lapse = describeLapse(issue);
  const digits = String(Math.max(issue.fix?.endLine ?? 0, ...issue.excerpt.map(({ line }) => line))).length;
  return sections(
    lines(
      screen.wrap(bold(printableLine(issue.title)), `${severityPaint(screen, issue.severity)(issue.severity)}  `),
      screen.wrap(`${cyan(printableLine(locationOf(issue)))}  ${dim(printableLine(facts))}`, '  '),
      lapse && screen.wrap(yellow(printableLine(lapse)), '  '),
    ),
    issue.excerpt.map((line) => renderExcerptLine(screen, line, digits)).join('\n'),
    issue.body.trim() && screen.prose(issue.body, '  '),
    issue.cites && renderCitation(screen, issue.cites),
    issue.fix && renderFix(screen, issue.fix, digits),
  );
}

/** One line for an issue or a suspicion, under a label such as its severity or status. */
export function renderBrief(screen: Screen, label: string, paint: Paint, title: string, location: string): string {
  const text = `${printableLine(title)}  ${screen.colors.cyan(printableLine(location))}`;
  return screen.wrap(text, `  ${paint(label.padEnd(LABEL_WIDTH))} `);
}

/** A further line under a brief. */
export function renderAside(screen: Screen, text: string): string {
  return text && screen.wrap(screen.colors.dim(printableLine(text)), BRIEF_INDENT);
}

function renderCitation(screen: Screen, { text, source }: Citation): string {
  return screen.wrap(`Breaks: ${printableLine(text)}  ${screen.colors.dim(`(${printableLine(source)})`)}`, '  ');
}

function renderExcerptLine(screen: Screen, row: ExcerptLine, digits: number): string {
  const { kind, line, marked } = row;
  const { dim, green, red, bold } = screen.colors;
  const color = { added: green, removed: red, context: String }[kind];
  const gutter = `${marked ? bold('>') : ' '} ${dim(String(line).padStart(digits))} ${color(SIGNS[kind])}`;
  return renderCode(screen, gutter, digits, excerptText(row), marked ? String : dim);
}

function renderFix(screen: Screen, fix: Fix, digits: number): string {
  const replacement = fix.replacement === '' ? [] : fix.replacement.replace(/\r?\n$/, '').split(/\r?\n/);
  const { green } = screen.colors;
  return lines(
    screen.wrap(describeFix(fix), '  '),
    ...replacement.map((code) => renderCode(screen, ' '.repeat(digits + 4), digits, code, green)),
  );
}

function renderCode(screen: Screen, gutter: string, digits: number, code: string, paint: Paint): string {
  const bar = screen.colors.dim('│');
  return screen
    .rows(printableLine(code.replaceAll('\t', '    ')), digits + 9)
    .map((row, index) => `  ${index === 0 ? gutter : ' '.repeat(digits + 4)} ${bar}${row && ` ${paint(row)}`}`)
    .join('\n');
}
