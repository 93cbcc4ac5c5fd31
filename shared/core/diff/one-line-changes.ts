// Changes that a tool reports in one line. Passed over as prose, they would be dropped in silence.
import { pathOfPair, unquote } from './header-paths.ts';
import type { Section } from './section.ts';

const BAZAAR =
  /^=== (added|removed|modified|renamed) (file|symlink) '(.+?)'(?: => '(.+?)')?(?: \(properties changed: [-+]x to ([-+])x\))? *$/;
const BAZAAR_STATUS: Record<string, Section['status']> = { added: 'added', removed: 'deleted', renamed: 'renamed' };

/** From `diff -r`, `git diff --submodule`, Mercurial, and the list of files in `p4 describe`. */
export function oneLineChange(line: string): Partial<Section> | undefined {
  const binary = binaryPath(line) ?? /^Binary file (.+) has changed *$/.exec(line)?.[1];
  if (binary) return { path: binary, content: 'binary' };
  const submodule = /^Submodule (.+) [0-9a-f]{7,64}\.{2,3}[0-9a-f]{7,64}[: ]/.exec(line)?.[1];
  if (submodule) return { path: submodule, oldMode: '160000', newMode: '160000' };
  const [, action] = / (add|branch|import|delete)$/.exec(line.replace(' move/', ' ')) ?? [];
  const listed = action && /^\.\.\. \/\/[^/]+\/([^#]+)#\d+ /.exec(line)?.[1];
  if (listed) return { path: listed, status: action === 'delete' ? 'deleted' : 'added', unshown: 'content' };
  const unshown = differingPath(line, 'Symbolic links ') ?? differingPath(line, 'Files ') ?? retypedPath(line);
  return unshown ? { path: unshown, unshown: 'content' } : undefined;
}

export function binaryPath(line: string): string | undefined {
  return differingPath(line, 'Binary files ');
}

function differingPath(line: string, opening: string): string | undefined {
  if (!line.startsWith(opening) || !line.endsWith(' differ')) return undefined;
  const names = line.slice(opening.length, -' differ'.length).split(' and ');
  const half = Math.floor(names.length / 2);
  if (half === 0 && opening !== 'Binary files ') return undefined;
  return pathOfPair(bareName(names.slice(0, half).join(' and ')), bareName(names.slice(half).join(' and ')));
}

/** Without a date or revision after a tab, or the target of a link. */
function bareName(written: string): string {
  const [name = ''] = written.split(/\t| -> /, 1);
  return unquote(name).replace(/^'(.*)'$/, '$1');
}

function retypedPath(line: string): string | undefined {
  if (!line.startsWith('File ')) return undefined;
  const [before, after] = line
    .slice('File '.length)
    .split(' while file ', 2)
    .map((part) => /^(.+) is a (?:regular (?:empty )?file|directory|symbolic link|fifo)$/.exec(part)?.[1]);
  return before && after ? pathOfPair(bareName(before), bareName(after)) : undefined;
}

/** Bazaar's line above each file, which is all that it writes of a move, a mode, a link or an empty file. */
export function bazaarHeader(line: string): Partial<Section> | undefined {
  const [, action = '', kind, first, second, executable] = (line.startsWith('=== ') && BAZAAR.exec(line)) || [];
  if (!first) return undefined;
  const [oldMode, newMode] = executable === '+' ? ['100644', '100755'] : ['100755', '100644'];
  return {
    path: second ?? first,
    oldPath: second ? first : null,
    status: BAZAAR_STATUS[action] ?? 'modified',
    ...(executable && { oldMode, newMode }),
    ...(kind === 'symlink' && { unshown: 'content' }),
  };
}

/** Perforce's line above each file, with the path below the depot's name. */
export function perforceHeader(line: string): Partial<Section> | undefined {
  const path = /^==== \/\/[^/]+\/([^#]+)#\d+ .*====(?! identical)/.exec(line)?.[1];
  if (!path) return undefined;
  return /\(\w*binary[^()]*\)/.test(line) ? { path, content: 'binary' } : { path };
}
