import { type Migration, migrationSections, type Phrase } from '../migration.ts';
import { sections } from '../reporter.ts';
import { code } from './escape.ts';

const ENTRIES_SHOWN = 40;

export function renderMigration(migration: Migration): string {
  const item = (phrase: Phrase): string =>
    `- ${phrase.map((part) => (typeof part === 'string' ? part : code(part.code))).join('')}`;
  return sections(
    ...migrationSections(migration, ENTRIES_SHOWN).map(
      ({ title, entries }) => `### ${title}\n\n${entries.map(item).join('\n')}`,
    ),
  );
}
