import { grouped } from '../../core/base/text.ts';
import type { Finding } from '../../core/review/issue.ts';
import type { Leftover } from './leftovers.ts';
import type { Variant } from './variants.ts';

const MAX_LISTED = 60;
const MAX_QUOTED_CHARS = 120;

interface Entry {
  heading: string;
  path: string;
  line: number;
  detail: string;
}

/** On one line, and short enough for a table. */
export function readable(code: string): string {
  if (code.trim() === '') return code && JSON.stringify(code);
  const text = code.replace(/^\s{2,}|^\t|\s{2,}$|\r/g, '').replace(/ ?\n\s*/g, ' ⏎ ');
  return text.length > MAX_QUOTED_CHARS ? `${[...text].slice(0, MAX_QUOTED_CHARS - 1).join('')}…` : text;
}

function quoted(code: string): string {
  const text = readable(code);
  return text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``;
}

function describe({ before, after }: { before: string; after: string }): string {
  if (before === '') return `adds ${quoted(after)}`;
  return after === '' ? `removes ${quoted(before)}` : `turns ${quoted(before)} into ${quoted(after)}`;
}

const times = (count: number): string => (count === 1 ? 'once' : `${grouped(count)} times`);

/** At most two findings, however many slips there are. @param changed The paths that the change touches. */
export function slipFindings(variants: Variant[], leftovers: Leftover[], changed: ReadonlySet<string>): Finding[] {
  const odd = variants.flatMap((variant) => {
    const { of, instances } = variant;
    const heading = `The change ${describe(of)} ${times(of.instances.length)}, but ${describe(variant)} here:`;
    return instances.map(({ edit, site }) => ({ heading, path: site.path, line: edit.line, detail: '' }));
  });
  const missed = leftovers
    .toSorted((a, b) => b.of.instances.length - a.of.instances.length)
    .map(({ of, path, line, text }) => {
      const heading = `The change ${describe(of)} ${times(of.instances.length)}, but not here:`;
      return { heading, path, line, detail: ` ${quoted(text)}` };
    });
  return [
    ...toFinding(odd, changed, 'medium', 'A repeated edit is made differently'),
    ...toFinding(missed, changed, 'low', 'A repeated edit leaves the old form'),
  ];
}

function toFinding(
  entries: Entry[],
  changed: ReadonlySet<string>,
  severity: Finding['severity'],
  title: string,
): Finding[] {
  const first = entries.find(({ path }) => changed.has(path)) ?? entries[0];
  if (!first) return [];
  const lists = new Map<string, string>();
  for (const { heading, path, line, detail } of entries.slice(0, MAX_LISTED)) {
    lists.set(heading, `${lists.get(heading) ?? heading}\n- ${path}:${line}${detail}`);
  }
  const rest = entries.length > MAX_LISTED ? [`There are ${entries.length - MAX_LISTED} more.`] : [];
  return [
    {
      severity,
      category: 'bug',
      source: 'check',
      check: 'slip',
      path: first.path,
      side: 'new',
      startLine: first.line,
      endLine: first.line,
      title: `${title} in ${entries.length === 1 ? 'one place' : `${entries.length} places`}`,
      body: [...lists.values(), ...rest].join('\n\n'),
      fix: null,
    },
  ];
}
