// Reads the `.cases` files; cases/README.md describes them.
import { KINDS, type Kind, type Label, type Place } from './trial.ts';

export type Files = Record<string, string>;
type Variant = 'base' | 'flawed' | 'clean';

export interface PlantedCase extends Record<Variant, Files> {
  id: string;
  label: Label;
}

const VARIANTS_BY_MARK: Record<string, Variant[]> = {
  ' ': ['base', 'flawed', 'clean'],
  '-': ['base'],
  '+': ['flawed', 'clean'],
  F: ['flawed'],
  C: ['clean'],
  S: ['base', 'flawed'],
  K: ['base', 'clean'],
};

export function parseCases(text: string): PlantedCase[] {
  const [preamble, ...sections] = text.split(/^=== /m);
  if (preamble.trim()) throw new Error('A file of cases starts with "=== ID KIND: NOTE".');
  return sections.map(parseCase);
}

function parseCase(section: string): PlantedCase {
  const [heading, ...files] = section.split(/^@@@ /m);
  const [, id, kind, note] = /^(\S+) (\S+): (.+)$/.exec(heading.trim()) ?? [];
  if (!KINDS.includes(kind as Kind)) throw new Error(`"${heading.trim()}" is not "ID KIND: NOTE" with a known kind.`);
  const planted: PlantedCase = { id, label: { kind: kind as Kind, note, places: [] }, base: {}, flawed: {}, clean: {} };
  for (const file of files) {
    const [path, ...rows] = file.trimEnd().split('\n');
    for (const row of rows) addRow(planted, path, row);
  }
  if (planted.label.places.length === 0) throw new Error(`${id} has no labelled line.`);
  return planted;
}

function addRow(planted: PlantedCase, path: string, row: string): void {
  const [mark = ' ', flag = ' '] = row;
  const variants = VARIANTS_BY_MARK[mark];
  const isLabelled = flag === '!';
  if (!variants || !' !'.includes(flag) || (isLabelled && mark === 'C')) {
    throw new Error(`${planted.id}: ${path} has a line with a wrong margin: "${row}".`);
  }
  for (const variant of variants) planted[variant][path] = `${planted[variant][path] ?? ''}${row.slice(2)}\n`;
  if (!isLabelled) return;
  const side = variants.includes('flawed') ? 'new' : 'old';
  const line = planted[side === 'new' ? 'flawed' : 'base'][path].split('\n').length - 1;
  addLine(planted.label.places, { path, side, startLine: line, endLine: line });
}

function addLine(places: Place[], next: Place): void {
  const above = places.find(
    ({ path, side, endLine }) => path === next.path && side === next.side && endLine === next.startLine - 1,
  );
  if (above) above.endLine = next.endLine;
  else places.push(next);
}
