// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are source code
import { difference, parse } from './difference.ts';

describe('JavaScript and TypeScript', () => {
  test.each([
    ['quotes and semicolons', `f("it's");;`, "f('it\\'s')"],
    ['trailing commas', 'f(a, [b], {c})', 'f(\n  a,\n  [b,],\n  {c,},\n);'],
    ['needless parentheses', 'const f = x => (a && (b && c)), d = new D', 'const f = (x) => a && b && c, d = new D()'],
    ['quoted keys', "x = { 'a': 1 }", 'x = { a: 1 }'],
    ['the spelling of numbers', 'x = [0XFF, 1.50, .5, 1E3]', 'x = [0xff, 1.5, 0.5, 1e3]'],
    ['types', 'type A = (B | C); interface D { a: 1, b: 2 }', 'type A =\n | B\n | C\ninterface D { a: 1; b: 2; }'],
    ['line endings', 'a(`b\r\nc`) // d\r\n', 'a(`b\nc`) // d\n'],
    ['a reflowed comment', '// one two\n// three\na()', '// one\n// two three\na()'],
    ['a reflowed doc comment', '/** One two. */\na()', '/**\n * One\n * two.\n */\na()'],
    ['wrapped JSX', "x = <p a='1'>b <i>c</i> d e</p>", 'x = (\n<p a="1">\n  b{" "}\n  <i>c</i> d\n  e\n</p>\n)'],
    ['code below the line that a pragma covers', '// @ts-ignore\na()\nb(1, 2)', '// @ts-ignore\na();\nb(\n1,\n2)'],
  ])('%s are formatting', async (_, before, after) => {
    expect(await difference('a.tsx', before, after)).toBe('formatting');
  });

  test.each([
    ['a line break after return', 'function f() { return a }', 'function f() { return\na }'],
    ['joined operators', 'a - -b', 'a--\nb'],
    ['a lost semicolon', 'a;\n(b)', 'a\n(b)'],
    ['grouping', 'a + (b + c)', 'a + b + c'],
    ['mixed logic', 'a && (b || c)', 'a && b || c'],
    ['parentheses that end an optional chain', '(a?.b).c', 'a?.b.c'],
    ['the same before an assertion', '(a?.b)!.c', 'a?.b!.c'],
    ['the same before a call', '(a?.b)()', 'a?.b()'],
    ['parentheses after new', 'new (a())()', 'new a()()'],
    ['parentheses that unname a function', 'a = () => {}', '(a) = () => {}'],
    ['parentheses in a type', 'type A = (B | C)[]', 'type A = B | C[]'],
    ['a directive in parentheses', "'use strict'; a()", "('use strict'); a()"],
    ['an escape in a directive', "'use strict'; a()", "'use\\x20strict'; a()"],
    ['an array hole', 'x = [a,]', 'x = [a,,]'],
    ['an empty body', 'if (a) b()', 'if (a); b()'],
    ['space in a string', "a('b c')", "a('b  c')"],
    ['space in a template', 'a(`b\n  ${c}`)', 'a(`b\n${c}`)'],
    ['an escape in a tagged template', 'a`A`', 'a`\\x41`'],
    ['space in a pattern', '/a b/', '/ab/'],
    ['digits that round away', 'a(9007199254740992)', 'a(9007199254740993)'],
    ['a computed key', 'x = { a: 1 }', 'x = { [a]: 1 }'],
    ['import order', "import 'a'; import 'b'", "import 'b'; import 'a'"],
    ['an import that TypeScript drops', "import 'a'", "import {} from 'a'"],
    ['a space lost from JSX', 'x = <p>a <b/></p>', 'x = <p>a\n<b/></p>'],
    ['spaces within JSX text', 'x = <p>a b</p>', 'x = <p>a  b</p>'],
    ['a shebang', '#!/bin/a b\nc()', '#!/bin/a  b\nc()'],
    ['a new pragma', 'a()', '// @ts-nocheck\na()'],
    ['a moved pragma', '// @ts-ignore\na()\nb()', 'a()\n// @ts-ignore\nb()'],
    ['code leaving the line of a pragma', '// @ts-expect-error\na(b, c)', '// @ts-expect-error\na(\nb, c)'],
    ['code joining the line of a pragma', 'a()\nb() // eslint-disable-line', 'a(); b() // eslint-disable-line'],
    ['a gap after a pragma', '// eslint-disable-next-line\na()', '// eslint-disable-next-line\n\na()'],
    ['a pragma wrapped into prose', '// Why.\n// @ts-ignore\na()', '// Why. @ts-ignore\na()'],
    ['a moved magic comment', "import(/* webpackIgnore: true */ 'a')", "/* webpackIgnore: true */ import('a')"],
    ['the reach of a cast', 'x = /** @type {A} */ (a).b', 'x = /** @type {A} */ (a.b)'],
    ['code wrapped into a comment', '// a\nb()', '// a b()'],
  ])('%s is a change of code', async (_, before, after) => {
    expect(await difference('a.tsx', before, after)).toBe('code');
  });

  test.each([
    ['other words', 'a() // one', 'a() // two'],
    ['another place', '// one\na()\nb()', 'a()\n// one\nb()'],
    ['another kind', '/* one */ a()', '/** one */ a()'],
  ])('a comment with %s is not formatting', async (_, before, after) => {
    expect(await difference('a.ts', before, after)).toBe('comments');
  });

  test.each([
    ['a.ts', 'const a = <B>c; class D { constructor(@E() f) {} }'],
    ['a.ts', 'export @a class B { accessor c = 1 }; await using d = e()'],
    ['a.d.ts', 'export const a: number; export function b(): void;'],
    ['a.js', '// @flow\nfunction a(b: ?string) { return <c/> }'],
    ['a.cjs', 'with (a) { b(010) }\nreturn'],
    ['a.mjs', "import a from 'a' assert { type: 'json' }; await a"],
  ])('%s may hold %s', async (path, text) => {
    expect(await parse(path, text)).toHaveProperty('code');
  });

  test('gives the line of an error, even one that Babel recovers from', async () => {
    expect(await parse('a.js', 'a()\nb(]\n')).toEqual({ errorLine: 2 });
    expect(await parse('a.ts', 'a()\n\nconst b = 1 2\n')).toEqual({ errorLine: 3 });
  });

  test.each([
    ['deep nesting', `${'['.repeat(50_000)}${']'.repeat(50_000)}`],
    ['a huge file', 'a;'.repeat(1_100_000)],
    ['a proposal', 'x = a |> b(%)'],
    ['a template', 'const a = <%= b %>;'],
  ])('gives up on %s', async (_, text) => {
    expect(await parse('a.js', text)).toBe('gave up');
  });

  test('finds where functions and classes begin, with what stands above them', async () => {
    const text = 'a() // a\n/**\n */\n@b\nclass C {\n  d = 1\n  // e\n  f() {}\n}\nexport const g = wrap(() => {})';

    expect((await parse('a.ts', text)).boundaries).toEqual([
      { line: 2, depth: 0 },
      { line: 7, depth: 1 },
      { line: 10, depth: 0 },
    ]);
  });
});
