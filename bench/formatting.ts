// node scripts/run.mjs bench/formatting.ts --clones DIR [--list] [CASE or KIND...]
// What the formatting proof and the checks make of real commits. --list names the source files that are not proved.
import { extname } from 'node:path';
import { parseArgs } from 'node:util';
import { parsePatch } from '../shared/core/diff/parse-patch.ts';
import { Settings } from '../shared/core/settings/schema.ts';
import { languageFor } from '../shared/core/syntax/languages.ts';
import { openCheckoutSnapshot } from '../shared/edges/checkout/checkout-snapshot.ts';
import { collectChange } from '../shared/edges/checkout/collect-change.ts';
import { triage } from '../shared/pipeline/triage/triage.ts';
import { loadCases } from './cases.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { clones: { type: 'string', default: 'clones' }, list: { type: 'boolean', default: false } },
});

const row = (cells: unknown[]): void => console.log(`| ${cells.join(' | ')} |`);
function heading(columns: string[]): void {
  row(columns);
  row(columns.map(() => '---'));
}

const isProved = (file) => file.formattingLines === file.additions + file.deletions;
const isEditedSource = (file) => languageFor(file.path) && (isProved(file) || file.disposition === 'reviewed');
const counts = (files) => [files.length, files.filter(isProved).length];

const sources = [];
const details: string[] = [];
heading(['Case', 'Files', 'In a known language', 'Proved', 'Partly proved', 'Issues', 'CPU seconds']);
for (const { id, dir, base, head } of loadCases(values.clones, positionals.length > 0 ? positionals : ['formatting'])) {
  const change = await collectChange({ dir, base, commit: head });
  const files = await parsePatch(change.patch);
  const started = process.cpuUsage();
  const result = await triage({ files, snapshot: openCheckoutSnapshot(change.snapshot), settings: Settings.parse({}) });
  const { user, system } = process.cpuUsage(started);

  const edited = result.files.map(({ entry }) => entry).filter(isEditedSource);
  const unproved = edited.filter((file) => !isProved(file));
  const partly = unproved.filter(({ formattingLines }) => formattingLines).length;
  row([id, files.length, ...counts(edited), partly, result.findings.length, ((user + system) / 1e6).toFixed(2)]);
  sources.push(...edited);
  details.push(
    ...result.notes.map((note) => `${id}: ${note}`),
    ...result.findings.map(({ path, startLine, title }) => `${id}: ${path}:${startLine}: ${title}`),
    ...(values.list ? unproved.map(({ path }) => `${id}: not proved: ${path}`) : []),
  );
}

console.log();
heading(['Language', 'Files', 'Proved']);
for (const extension of [...new Set(sources.map(({ path }) => extname(path)))].sort()) {
  row([extension || 'other', ...counts(sources.filter(({ path }) => extname(path) === extension))]);
}
row(['All', ...counts(sources)]);
if (details.length > 0) console.log(`\n${details.join('\n')}`);
