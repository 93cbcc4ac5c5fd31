import { testPairs } from '../support.ts';

testPairs(
  'go',
  {
    formatting: [
      ['semicolons and commas', 'func f() { a(); b(1) }', 'func f() {\na()\nb(\n1,\n)\n}'],
      ['import order', 'import (\n"b"\n"a"\n)', 'import (\n"a"\n\n"b"\n)'],
      ['grouping', 'var a = 1\nvar b int', 'var (\na = 1\nb int\n)'],
      ['short declaration', 'func f() { var a = 0644 }', 'func f() { a := 0o644 }'],
      ['element types', 'var a = []T{T{1}}', 'var a = []T{{1}}'],
      ['condition', 'func f() { if (a > b) {} }', 'func f() { if a > b {} }'],
      ['doc comment', '// A:\n//  * b\nvar a int', '// A:\n//   - b\nvar a int'],
    ],
    code: [
      ['line break after return', 'func f() { return g() }', 'func f() { return\ng() }'],
      ['missing comma', 'var a = f(b,\n)', 'var a = f(b\n)'],
      ['brace on its own line', 'func f() { if a {} }', 'func f() { if a\n{} }'],
      ['redeclaration', 'func f() { var a, b = g() }', 'func f() { a, b := g() }'],
      ['iota', 'const a = iota\nconst b = iota', 'const (\na = iota\nb = iota\n)'],
      ['raw string', 'var a = `b c`', 'var a = `b  c`'],
      ['directive', '//go:embed a\nvar a string', '// go:embed a\nvar a string'],
      ['build constraint', '//go:build a\n', '//go:build !a\n'],
      ['cgo preamble', '// #define A\n// int b;\nimport "C"', '// #define A int b;\nimport "C"'],
      ['detached preamble', '// int b;\nimport "C"', '// int b;\n\nimport "C"'],
      ['example output', 'func Example() {\n// Output:\n// a\n// b\n}', 'func Example() {\n// Output:\n// a b\n}'],
      ['import under a comment', 'import (\n"a" // why\n"b"\n)', 'import (\n"b" // why\n"a"\n)'],
    ],
  },
  (text) => `package p\n${text}\n`,
);
