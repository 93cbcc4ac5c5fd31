// What someone who must sign off a migration needs, in the order in which they need it.

import { count, grouped } from '../../core/base/text.ts';
import type { FileEntry, RepeatedEdit } from '../../core/review/result.ts';

/** Code and paths are kept apart from words, since each format shows them in its own way. */
export type Phrase = (string | { code: string })[];

export interface MigrationSection {
  title: string;
  entries: Phrase[];
}

export interface Migration {
  files: FileEntry[];
  edits: RepeatedEdit[];
}

const PLACES_SHOWN = 4;
const LONGEST_CODE = 70;

function snippet(text: string): Phrase {
  const chars = [...text.replace(/\s+/g, ' ').trim()];
  if (chars.length === 0) return ['nothing'];
  return [{ code: chars.length > LONGEST_CODE ? `${chars.slice(0, LONGEST_CODE - 1).join('')}…` : chars.join('') }];
}

function arrow({ before, after }: { before: string; after: string }): Phrase {
  return [...snippet(before), ' → ', ...snippet(after)];
}

function places(all: RepeatedEdit['leftovers']): Phrase {
  const shown = all
    .slice(0, PLACES_SHOWN)
    .flatMap(({ path, line }, index) => [index > 0 ? ', ' : '', { code: `${path}:${line}` }]);
  return [...shown, all.length > PLACES_SHOWN ? ` and ${grouped(all.length - PLACES_SHOWN)} more` : ''];
}

function handEdits(files: FileEntry[]): Phrase[] {
  return files
    .filter(({ handLines }) => handLines)
    .sort((a, b) => (b.handLines ?? 0) - (a.handLines ?? 0))
    .map(({ path, handLines = 0, disposition }) => [
      { code: path },
      `: ${count(handLines, 'line')}`,
      disposition === 'unreviewed' ? ', not read' : '',
    ]);
}

function slips(edits: RepeatedEdit[]): Phrase[] {
  return [
    ...edits.flatMap((edit) =>
      edit.variants.map((variant) => [
        ...arrow(variant),
        ', where others have ',
        ...snippet(edit.after),
        ': ',
        ...places(variant.places),
      ]),
    ),
    ...edits
      .filter(({ leftovers }) => leftovers.length > 0)
      .map((edit) => [...snippet(edit.before), ' remains at ', ...places(edit.leftovers)]),
  ];
}

function repeated(edit: RepeatedEdit): Phrase {
  return [
    ...arrow(edit),
    `: ${count(edit.count, 'time')} in ${count(edit.files, 'file')}, ${grouped(edit.shown)} read`,
  ];
}

/** Empty unless the change repeats edits. @param entriesShown In each section; the JSON has the rest. */
export function migrationSections({ files, edits }: Migration, entriesShown: number): MigrationSection[] {
  if (edits.length === 0) return [];
  const section = (title: string, noun: string, entries: Phrase[]): MigrationSection[] => {
    const more = entries.length > entriesShown ? [[`and ${count(entries.length - entriesShown, `more ${noun}`)}`]] : [];
    return entries.length > 0 ? [{ title, entries: [...entries.slice(0, entriesShown), ...more] }] : [];
  };
  return [
    ...section('Edits made by hand', 'file', handEdits(files)),
    ...section('Rare edits and leftovers', 'kind', slips(edits)),
    ...section('Repeated edits', 'edit', edits.map(repeated)),
  ];
}
