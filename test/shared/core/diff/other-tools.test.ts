// The fixtures are Subversion's own output for one working copy.
import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { parsePatch } from '../../../../shared/core/diff/parse-patch.ts';
import { openHarness } from '../../../support/harness.ts';

const fixture = (name) => readFileSync(new URL(`fixtures/${name}.patch`, import.meta.url), 'utf8');
const parse = (patch) => parsePatch(Buffer.from(patch));
const EDIT = '--- a/a.c\n+++ b/a.c\n@@ -1 +1 @@\n-a\n+b\n';

async function fatesOf(patch) {
  const { result } = await (await openHarness()).review(patch);
  const fates = result.files.map(({ path, disposition, reasonCode }) => [path, reasonCode ?? disposition]);
  return { assessment: result.assessment, ...Object.fromEntries(fates) };
}

test('hg export lists a binary', async () => {
  const patch = `# HG changeset patch\nAdd a tool\n\ndiff -r 1a -r 2b a.c\n${EDIT}diff -r 1a -r 2b tool.exe\nBinary file tool.exe has changed\n`;
  expect(await fatesOf(patch)).toEqual({
    assessment: 'needs_discussion',
    'a.c': 'reviewed',
    'tool.exe': 'needs_person',
  });
});

const SVN_FATES = {
  assessment: 'needs_discussion',
  '.': 'opaque',
  'a.c': 'reviewed',
  'c.c': 'reviewed',
  'del.png': 'opaque',
  'gone.c': 'reviewed',
  lib: 'needs_person',
  link: 'reviewed',
  'old.png': 'opaque',
  'run.sh': 'reviewed',
  'tool.exe': 'needs_person',
};

test('svn diff lists binaries, copies and properties', async () => {
  const copies = { 'b.c': 'needs_person', 'lib2/x.c': 'needs_person', empty: 'needs_person' };
  expect(await fatesOf(fixture('svn'))).toEqual({ ...SVN_FATES, ...copies });
});

test('svn diff --git tells copies from empty files', async () => {
  const copies = { 'b.c': 'reviewed', 'lib2/x.c': 'reviewed', empty: 'reviewed', e0: 'reviewed' };
  expect(await fatesOf(fixture('svn-git'))).toEqual({ ...SVN_FATES, ...copies });
});

test.each(['svn', 'svn-git'])('%s properties give modes, with either line ending', async (name) => {
  const files = await parse(fixture(name));
  expect(files.find(({ path }) => path === 'run.sh')).toMatchObject({ oldMode: '100644', newMode: '100755' });
  expect(files.find(({ path }) => path === 'link')).toMatchObject({ status: 'added', newMode: '120000' });
  expect(await parse(fixture(name).replaceAll('\n', '\r\n'))).toEqual(files);
});

test.each([
  ["=== renamed file 'a.c' => 'b.c'", { path: 'b.c', oldPath: 'a.c', status: 'renamed' }],
  ["=== modified file 'x' (properties changed: -x to +x)", { path: 'x', newMode: '100755' }],
  ["=== added symlink 'x'\n=== target is '/etc'", { path: 'x', unshown: 'content' }],
  ["=== added file 'x'\nBinary files x\t1970-01-01 and x\t2024-01-01 differ", { path: 'x', content: 'binary' }],
  ["=== modified file 'x'\n--- x\t2024-01-01\n+++ x\t2024-01-02\n@@ -1 +1 @@\n-a\n+b", { path: 'x', additions: 1 }],
  ['==== //depot/bin/x.exe#2 (binary+x) ====', { path: 'bin/x.exe', content: 'binary' }],
  ['==== //depot/x.c#2 (text) ====\n\n@@ -1 +1 @@\n-a\n+b', { path: 'x.c', additions: 1 }],
  ['... //depot/x.c#1 move/add', { path: 'x.c', status: 'added', unshown: 'content' }],
  ['File old/x is a directory while file new/x is a regular file', { path: 'x', unshown: 'content' }],
  ['Symbolic links old/x and new/x differ', { path: 'x', unshown: 'content' }],
  ['Files old/x and new/x differ', { path: 'x', unshown: 'content' }],
])('lists %j', async (entry, expected) => {
  expect(await parse(`${EDIT}${entry}\n`)).toMatchObject([{ path: 'a.c' }, expected]);
});
