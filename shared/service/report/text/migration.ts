import { type Migration, migrationSections, type Phrase } from '../migration.ts';
import { printableLine } from '../printable.ts';
import { lines, sections } from '../reporter.ts';
import type { Screen } from './screen.ts';

const ENTRIES_SHOWN = 10;

export function renderMigration(screen: Screen, migration: Migration): string {
  const { bold, cyan } = screen.colors;
  const show = (phrase: Phrase): string =>
    phrase.map((part) => (typeof part === 'string' ? part : cyan(printableLine(part.code)))).join('');
  return sections(
    ...migrationSections(migration, ENTRIES_SHOWN).map(({ title, entries }) =>
      lines(bold(title), ...entries.map((entry) => screen.wrap(show(entry), '  '))),
    ),
  );
}
