import { compileGlob, type PathTest } from './wildcards.ts';

export type { PathTest };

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
      // A final `**` stands for one folder at least.
      const contents = `${folder.replace(/(?:^|\/)\*\*+$/, '$&/*')}/**`;
      return { isNegated, matches: compile(pattern === folder ? [pattern, contents] : [contents]) };
    });
  return (path) => tests.findLast(({ matches }) => matches(path))?.isNegated === false;
}

function anchor(glob: string): string {
  // A backslash before a name or a star is a Windows separator, not an escape.
  const slashed = glob.replace(/\\(?=[\w*.]|$)/g, '/');
  return slashed.slice(0, -1).includes('/') ? slashed.replace(/^\.?\//, '') : `**/${slashed}`;
}

function compile(patterns: string[]): PathTest {
  const tests = patterns.map((pattern) => compileGlob(pattern.normalize()));
  return (path) => {
    const normal = path.normalize();
    return tests.some((matches) => matches(normal));
  };
}
