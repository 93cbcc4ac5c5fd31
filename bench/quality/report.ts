import { type Ratio, type Score, TOLERANCE, type Totals, total } from './score.ts';
import type { Place } from './trial.ts';

interface Provenance {
  /** Where the cases and their labels come from. */
  set: string;
  answeredBy: string;
}

export function formatReport(scores: Score[], { set, answeredBy }: Provenance): string {
  const models = new Set(scores.flatMap(({ model }) => model ?? []));
  // On every row, so that no figure can be quoted without it.
  const source = answeredBy.replace(/\s+/g, ' ').replaceAll('|', '\\|');
  const table = [
    ['Measure', 'Result', 'Aim', 'Answered by'],
    ['---', '---', '---', '---'],
    ...figures(total(scores)).map((cells) => [...cells, source]),
  ];
  return [
    `${set}. Model asked for: ${[...models].join(', ') || 'none'}. Lines match within ${TOLERANCE}.`,
    table.map((cells) => `| ${cells.join(' | ')} |`).join('\n'),
    ...section('Misses', scores.flatMap(misses)),
    ...section('False alarms', scores.flatMap(falseAlarms)),
    ...section(
      'Incomplete reviews',
      scores.flatMap(({ id, incomplete }) => (incomplete === null ? [] : `${id}: ${incomplete}`)),
    ),
  ].join('\n\n');
}

function figures(totals: Totals): string[][] {
  const { quietTwins, incomplete, costCents, unknownCosts } = totals;
  const cost = `$${(costCents / 100).toFixed(2)}, ${(costCents / incomplete.of).toFixed(1)} cents a review`;
  const onTwins = quietTwins.of === 0 ? 'n/a' : `${totals.issuesOnTwins} on ${quietTwins.of} twins`;
  return [
    ['Precision', share(totals.precision), aim(totals.precision, 70)],
    ['Recall', share(totals.recall), aim(totals.recall, 70)],
    ['Principle violations caught', share(totals.principles), aim(totals.principles, 80)],
    ['Cross-file breaks caught', share(totals.crossFile), ''],
    ['Issues on clean twins', onTwins, aim(quietTwins, 100, '0, all complete')],
    ['Incomplete reviews', share(incomplete), ''],
    ['Cost', unknownCosts > 0 ? `${cost}; unknown for ${unknownCosts}` : cost, ''],
  ];
}

const share = ({ count, of }: Ratio): string =>
  of === 0 ? 'n/a' : `${((100 * count) / of).toFixed(1)}% (${count} of ${of})`;

function aim({ count, of }: Ratio, percent: number, text = `${percent}%`): string {
  if (of === 0) return text;
  return `${text}: ${100 * count >= percent * of ? 'met' : 'not met'}`;
}

const section = (title: string, items: string[]): string[] =>
  items.length === 0 ? [] : [`${title}:`, items.map((item) => `- ${item}`).join('\n')];

const where = ({ path, side, startLine, endLine }: Place): string =>
  `${path}:${startLine}${endLine > startLine ? `-${endLine}` : ''}${side === 'old' ? ' (old side)' : ''}`;

function misses({ id, verdicts, incomplete }: Score): string[] {
  return verdicts
    .filter(({ caught }) => !caught)
    .map(({ label, found }) => {
      const remark = found ? ' (found, but no principle cited)' : incomplete === null ? '' : ' (incomplete review)';
      return `${id}: ${label.places.map(where).join(' or ')}: ${label.note}${remark}`;
    });
}

function falseAlarms({ id, falseAlarms }: Score): string[] {
  return falseAlarms.map(
    ({ issue, isDuplicate }) => `${id}: ${where(issue)}: ${issue.title}${isDuplicate ? ' (duplicate)' : ''}`,
  );
}
