// What `svn diff` writes besides hunks.
import { withoutPadding } from './header-paths.ts';
import type { PatchLines } from './patch-lines.ts';
import type { Section } from './section.ts';

const PROPERTIES = 'Property changes on:';
const PROPERTY = /^(Added|Modified|Deleted|Name): (\S+)/;

export function atSvnEntry(lines: PatchLines): boolean {
  return lines.header.startsWith('Index: ') && lines.nextStartsWith('='.repeat(20));
}

/** Passes an entry's two opening lines. Returns what they stand for if no diff follows them. */
export function readSvnEntry(lines: PatchLines): Partial<Section> | undefined {
  const name = withoutPadding(lines.header.slice('Index: '.length));
  const path = name.replace(/[\t ]\((?:added|deleted)\)$/, '');
  lines.advance();
  lines.advance();
  // The line that says so is translated, and the one after it is not.
  if (lines.header.startsWith('Cannot display: ') || lines.nextStartsWith('svn:mime-type = ')) {
    return { path, content: 'binary' };
  }
  if (withoutPadding(lines.header) !== '' && !atSvnEntry(lines)) return undefined;
  return {
    path,
    status: name.endsWith('(deleted)') ? 'deleted' : 'added',
    unshown: name === path ? 'copy' : 'content',
  };
}

export function atProperties(lines: PatchLines): boolean {
  return lines.header.startsWith(PROPERTIES) && lines.nextStartsWith('_'.repeat(20));
}

/** Passes the `---` and `+++` lines at the cursor if only properties follow them. */
export function skipNamesOfProperties(lines: PatchLines): boolean {
  const isSo = lines.peek(() => {
    lines.advance();
    lines.advance();
    if (withoutPadding(lines.header) === '') lines.advance();
    return atProperties(lines);
  });
  if (isSo) while (!atProperties(lines)) lines.advance();
  return isSo;
}

export function readProperties(lines: PatchLines): Partial<Section> {
  const path = withoutPadding(lines.header.slice(PROPERTIES.length + 1)) || '.';
  const changes = new Map<string | undefined, string | undefined>();
  lines.advance();
  for (lines.advance(); !lines.done && !(lines.header.startsWith('--- ') && lines.nextStartsWith('+++ ')); ) {
    const [, action, name] = PROPERTY.exec(lines.header) ?? [];
    if (name) changes.set(name, action);
    else if (!/^(?:$|## |[-+ \\])/.test(lines.header)) break;
    lines.advance();
  }
  if (changes.has('svn:externals')) return { path, unshown: 'externals' };
  const action = changes.get('svn:special') ?? changes.get('svn:executable');
  if (!action || action === 'Modified') return { path, isProperties: true, unshown: 'properties' };
  const mode = changes.has('svn:special') ? '120000' : '100755';
  const [oldMode, newMode] = action === 'Deleted' ? [mode, '100644'] : ['100644', mode];
  return { path, isProperties: true, oldMode, newMode };
}

/** Properties come after their file's own diff, to which they add only a mode. */
export function addProperties(section: Section, { oldMode, newMode }: Section): void {
  if (oldMode && section.status !== 'added') section.oldMode = oldMode;
  if (newMode && section.status !== 'deleted') section.newMode = newMode;
}
