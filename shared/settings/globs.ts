import picomatch from 'picomatch';

export type PathTest = (path: string) => boolean;

/** One pattern as .gitattributes reads it: without a slash it matches at any depth, with one from the root. */
export function matchFiles(glob: string): PathTest {
  return compile([anchor(glob)]);
}

/** Patterns as .gitignore reads them: a folder covers its contents, `!` takes back, and the last match wins. */
export function matchGlobs(globs: readonly string[]): PathTest {
  const tests = globs
    .filter((glob) => !/^!?\.?\/?$/.test(glob))
    .map((glob) => {
      const isNegated = glob.startsWith('!');
      const pattern = anchor(isNegated ? glob.slice(1) : glob);
      const folder = pattern.replace(/\/$/, '');
      return { isNegated, matches: compile(pattern === folder ? [pattern, `${folder}/**/*`] : [`${folder}/**/*`]) };
    });
  return (path) => tests.findLast(({ matches }) => matches(path))?.isNegated === false;
}

function anchor(glob: string): string {
  // A backslash before a name or a star is a Windows separator, not an escape.
  const slashed = glob.replace(/\\(?=[\w*.]|$)/g, '/');
  return slashed.slice(0, -1).includes('/') ? slashed.replace(/^\.?\//, '') : `**/${slashed}`;
}

function compile(patterns: string[]): PathTest {
  // Parentheses are common in route folders, and picomatch would read them as a group.
  const escaped = patterns.filter(Boolean).map((pattern) => pattern.normalize().replace(/(?<!\\)[()]/g, '\\$&'));
  const matches = picomatch(escaped, { dot: true, nonegate: true, noextglob: true, windows: false });
  return (path) => matches(path.normalize());
}
