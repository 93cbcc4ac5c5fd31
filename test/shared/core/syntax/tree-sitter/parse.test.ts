import { treeSitterLanguageFor } from '../../../../../shared/core/syntax/tree-sitter/languages.ts';
import { parse, syntaxOf } from './support.ts';

test.each([
  ['py', 'a = 1 # b\n# c\n@d\nclass E:\n  def f(): pass\n\n  # g\n  def h(): pass', '2:0 5:1 7:1'],
  ['go', 'package a\n\n// B\ntype B int\nfunc (b B) c() {}\n', '3:0 5:0'],
  ['rs', '// a\n\n/// b\n#[c]\nimpl D {\n  fn e() {}\n}', '3:0 6:1'],
  ['java', '/**\n * a\n */\n@B\nclass C {\n  void d() {}\n}', '1:0 6:1'],
  ['c', 'int a;\n/* b */\nint c() {}\nAPI ODD(;\n', '2:0'],
  ['cpp', 'int a;\ntemplate <class T>\nclass B {\n  void c() {}\n};', '2:0 4:1'],
  ['cs', 'using A;\n[B]\nclass C {\n  void D() {}\n}', '2:0 4:1'],
  ['rb', '# a\nclass B\n  def c; end\nend', '1:0 3:1'],
  ['php', '<?php\n/** a */\nclass B {\n  function c() {}\n}', '2:0 4:1'],
  ['css', 'a {}\n/* b */\n@media c {\n  d {}\n}', '1:0 2:0 4:1'],
])('the boundaries of .%s take in comments and decorators', async (extension, text, expected) => {
  const { boundaries } = await syntaxOf(extension, text);
  expect(boundaries.map(({ line, depth }) => `${line}:${depth}`).join(' ')).toBe(expected);
});

test.each([
  ['py', 'a = 1\ndef f(:\n  pass\n', 2],
  ['go', 'package a\n\nfunc f() { g(1 2) }\n', 3],
  ['c', 'int a;\n/* b', 2],
  ['css', 'a {\n  b: "c\n}', 2],
])('a syntax error in .%s gives its line', async (extension, text, errorLine) => {
  expect(await parse(extension, text)).toEqual({ errorLine });
});

test.each([
  ['py', 'class A[T = int]: pass'],
  ['go', 'package a\nvar b = new(c(1))\n'],
])('new syntax that the grammar of .%s lacks is not called an error', async (extension, text) => {
  expect(await parse(extension, text)).toBe('gave up');
});

test('a text that is too large or too deep is given up, and the next one parses', async () => {
  expect(await parse('py', 'a\n'.repeat(600_000))).toBe('gave up');
  expect(await parse('py', `${'['.repeat(20_000)}${']'.repeat(20_000)}`)).toBe('gave up');
  expect(await parse('py', 'a')).toHaveProperty('code');
});

test('positions hold after characters beyond the basic plane, in a long file', async () => {
  const lines = "a = '😀'\n".repeat(1000);
  const [single, double] = [await syntaxOf('py', lines), await syntaxOf('py', lines.replaceAll("'", '"'))];
  expect(single.code).toBe(double.code);
});

test.each(['Makefile', 'a.py/b', 'a.scss', 'a.constructor'])('%s has no language', (path) => {
  expect(treeSitterLanguageFor(path)).toBeUndefined();
});
