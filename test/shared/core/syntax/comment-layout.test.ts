import { describe, expect, test } from '@jest/globals';
import { difference } from './difference.ts';

const block = (body: string) => `/**\n${body.replace(/^/gm, ' * ')}\n */\n`;
const lines = (marker: string) => (body: string) => `${body.replace(/^/gm, `${marker} `)}\n`;

const LANGUAGES = [
  ['a.ts', block, '', 'f();\n'],
  ['a.js', lines('//'), '', 'f();\n'],
  ['a.jsonc', lines('//'), '', '{}\n'],
  ['a.yml', lines('#'), '', 'a: 1\n'],
  ['a.py', lines('#'), '', 'f()\n'],
  ['a.rb', lines('#'), '', 'f()\n'],
  ['a.go', lines('//'), 'package a\n\n', 'func f() {}\n'],
  ['a.rs', lines('//'), '', 'fn f() {}\n'],
  ['A.java', block, '', 'class A {}\n'],
  ['A.cs', lines('///'), '', 'class A {}\n'],
  ['a.php', block, '<?php\n', 'f();\n'],
  ['a.c', block, '', 'int a;\n'],
  ['a.cpp', lines('//'), '', 'int a;\n'],
  ['a.css', block, '', 'a { color: red; }\n'],
] as const;

describe.each(LANGUAGES)('a comment in %s', (path, comment, above, below) => {
  const compare = (before: string, after: string) =>
    difference(path, above + comment(before) + below, above + comment(after) + below);

  test.each([
    ['OpenAPI', '@openapi\n/a:\n  get:\n    security: []', '@openapi\n/a:\n  get:\n  security: []'],
    ['go-swagger', 'swagger:route GET /a\nList them', 'swagger:route GET /a List\nthem'],
    ['unannounced YAML', 'tls:\n  verify: true', 'tls:\nverify: true'],
    ['a doctest', '>>> f()\n1', '>>> f() 1'],
    ['a fence', '```\nif a:\n  b\n  c\n```', '```\nif a:\n  b\nc\n```'],
    ['a <pre>', '<pre>\nif a:\n  b\n  c\n</pre>', '<pre>\nif a:\n  b\nc\n</pre>'],
    ['an @example', '@example\nf() // one\ng()', '@example\nf() // one g()'],
    ['an indented sample', 'Use it so:\n\n    if a:\n      b\n      c', 'Use it so:\n\n    if a:\n      b\n    c'],
    ['a kubebuilder marker', 'The size.\n+kubebuilder:default=1', 'The size. +kubebuilder:default=1'],
    ['a swag annotation', '@Summary Lists\n@Security Key', '@Summary Lists @Security Key'],
    ['PEP 723', '/// script\na = 1\nb = 2\n///', '/// script\na = 1 b = 2\n///'],
  ])('keeps the layout of %s', async (_, before, after) => {
    expect(await compare(before, after)).toMatch(/^(?:comments|code)$/);
  });

  test.each([
    ['prose', 'One two three\nfour.', 'One two\nthree four.'],
    [
      'prose around a sample',
      'One two\nthree.\n```\nf()\n```\nFour\nfive.',
      'One two three.\n```\nf()\n```\nFour five.',
    ],
    ['a list', 'These:\n  - one two\n    three', 'These:\n  - one\n    two three'],
  ])('may have %s rewrapped', async (_, before, after) => {
    expect(await compare(before, after)).toBe('formatting');
  });
});

test('a comment may be indented as a whole', async () => {
  const comment = block('@openapi\n/a:\n  get: {}');

  expect(await difference('a.ts', `{\n${comment}f();\n}`, `{\n${comment.replace(/^/gm, '  ')}f();\n}`)).toBe(
    'formatting',
  );
});

test('the tags around a sample may move', async () => {
  const [before, after] = ['So: <pre>  {@code\n  a\n    b}</pre>', 'So:\n<pre>{@code\na\n  b\n}</pre>'];

  expect(await difference('A.java', `${block(before)}class A {}`, `${block(after)}class A {}`)).toBe('formatting');
});

test('a cgo preamble keeps its lines', async () => {
  const file = (preamble: string) => `package a\n\n${lines('//')(preamble)}import "C"\n`;

  expect(await difference('a.go', file('#define A\nint b;'), file('#define A int b;'))).toBe('code');
});
