import fc from 'fast-check';
import { renderToStaticMarkup } from 'react-dom/server';
import { changedWords } from '../../../clients/web/diff/changed-words.ts';
import { filterFiles } from '../../../clients/web/diff/filter-files.ts';
import { fragmentOf, parseFragment } from '../../../clients/web/diff/fragment.ts';
import { languageOf } from '../../../clients/web/diff/languages.ts';
import { segmentsOf } from '../../../clients/web/diff/segments.ts';
import { visibleText } from '../../../clients/web/diff/visible-text.tsx';

test.each([
  ['const total = price * 2;', 'const total = cost * 2;', ['price'], ['cost']],
  ['call(first)', 'call(first, second)', [], [', second']],
  ['return größe + 1;', 'return höhe + 1;', ['größe'], ['höhe']],
  ['import fs from "fs";', 'while (running) tick();', [], []],
])('marks the words that differ between %j and %j', (before, after, removed, added) => {
  const spans = changedWords(before, after);
  expect(spans.removed.map((span) => before.slice(...span))).toEqual(removed);
  expect(spans.added.map((span) => after.slice(...span))).toEqual(added);
});

test('a mark may cross tokens', () => {
  const tokens = ['let', ' ab'].map((text) => ({ text, scope: text }));
  expect(segmentsOf(tokens, [[2, 5]]).map(({ text, scope, changed }) => [text, scope, changed])).toEqual([
    ['le', 'let', false],
    ['t', 'let', true],
    [' a', ' ab', true],
    ['b', ' ab', false],
  ]);
});

test('hidden characters are spelled out and markup stays text', () => {
  const html = renderToStaticMarkup(visibleText('<b>\u202e\tx\u{e0041}'));
  expect(html).toMatch(/^&lt;b&gt;<span[^>]*>U\+202E<\/span>\tx<span[^>]*>U\+E0041<\/span>$/);
});

test('any path survives its link', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', minLength: 1 }), (id) => {
      const { hash } = new URL(fragmentOf({ kind: 'file', id }), 'http://localhost/');
      expect(parseFragment(hash)).toEqual({ kind: 'file', id });
    }),
  );
});

test.each(['', '#file=', '#file=%E0%A4', '#key=abc'])('the fragment %j names nothing', (hash) => {
  expect(parseFragment(hash)).toBeNull();
});

test.each([
  ['src/App.TSX', 'typescript'],
  ['ci/Dockerfile', 'dockerfile'],
  ['v1.go/LICENSE', undefined],
  ['a.constructor', undefined],
])('the language of %s is %s', (path, name) => {
  expect(languageOf(path)?.name).toBe(name);
});

test('the filter wants every word, in the new path or the old', () => {
  const files = [
    { path: 'src/Cart.ts', oldPath: 'lib/basket.ts' },
    { path: 'src/user.ts', oldPath: null },
  ];
  expect(filterFiles(files, 'cart SRC')).toEqual([files[0]]);
  expect(filterFiles(files, 'basket')).toEqual([files[0]]);
  expect(filterFiles(files, ' ')).toEqual(files);
});
