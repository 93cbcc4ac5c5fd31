import fc from 'fast-check';
import { parse, syntaxOf } from './support.ts';

/** Every word and operator in these has meaning. */
const PROGRAMS = {
  py: `import os\n@cache\ndef f(a, b=2, *c):\n    for x, y in a[1:]:\n        if not (x + y) * 3 < b:\n            return {'k': f"{x!r} z"}, -y\n`,
  go: `package p\nimport "os"\nfunc f(a []int, b *T) int {\n\tvar n = 1\n\tfor _, x := range a {\n\t\tn += (x - 2) * b.c\n\t}\n\treturn g([]T{{n}}, "k")\n}\n`,
  rs: `use a::{b, c};\nfn f(x: &mut T) -> u8 {\n    let y = x.map(|z| { z + 1 })?;\n    match y { 2 => m!(y - 3, "k"), _ => (y - 4) * 5 }\n}\n`,
  java: `import a.B;\npublic final class C { @D static int f(int x) { return x < 1 ? g("k" + "l") : (x - 2) * 3; } }\n`,
  c: `#include <a.h>\n#define F(x) x + 1\nstatic int f(int *p) { int a[] = {2, 3}; return g("k" "l", -*p) & a[4]; }\n`,
  cpp: `template <class T> auto f(const T &x) { return a::b<T>(R"(k)", x->y + 1); }\n`,
  cs: `using A;\npublic static class B { int F(int x) => x < 1 ? G($"k {x}") : (x - 2) * 3; }\n`,
  rb: `def f(a, b = 1)\n  return { :k => 'l' } if a > 2\n  a.map { |x| (x - 3) * b }\nend\n`,
  php: `<p><?php function f($a, &$b) { return $a < 1 ? array('k' => new C(2)) : ($b - 3) * 4; } ?>z`,
  css: `@media (min-width: 1px) { a > .b, c[d="e"] { f: calc(2em + 3%) #abc; --g: h } }\n`,
};
const REPLACEMENTS = ['', 'q', '7', '+', '-', '*', '<', '&', '!', 'not', 'static'];

test.each(Object.entries(PROGRAMS))(
  'altering one token of .%s never leaves the code equal',
  async (extension, text) => {
    const { code } = await syntaxOf(extension, text);
    const tokens = [...text.matchAll(/\w+|[-+*<>&!?=%@]/g)];
    let parsed = 0;
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...tokens), fc.constantFrom(...REPLACEMENTS), async (token, replacement) => {
        fc.pre(replacement !== token[0]);
        const altered = await parse(
          extension,
          text.slice(0, token.index) + replacement + text.slice(token.index + token[0].length),
        );
        if (altered.code) parsed++;
        expect(altered.code).not.toBe(code);
      }),
      { seed: 1, numRuns: 150 },
    );
    expect(parsed).toBeGreaterThan(20);
  },
);
