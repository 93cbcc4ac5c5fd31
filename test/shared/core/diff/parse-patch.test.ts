import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_FILE_DIFF_BYTES, MAX_FILES, MAX_PATCH_BYTES } from '../../../../shared/core/base/limits.ts';
import { parsePatch } from '../../../../shared/core/diff/parse-patch.ts';
import { createRepository } from '../../../support/repository.ts';

const parse = (patch) => parsePatch(Buffer.from(patch));
const numbered = (count, word) => Array.from({ length: count }, (_, at) => `  ${word} ${at}\n`).join('');
const ODD_NAMES = ['app/(group)/[id].ts', 'café/日本語.ts', 'with space/a b/c.ts', 'quo"te\t.ts', 'a/b/x.ts'];

let repository: ReturnType<typeof createRepository>;
let clean: string;
let files: Awaited<ReturnType<typeof parsePatch>>;
const file = (path) => files.find((entry) => entry.path === path);
const diff = (...options) => repository.git('diff', ...options, 'HEAD^', 'HEAD');

beforeAll(async () => {
  repository = createRepository({
    ...Object.fromEntries(ODD_NAMES.map((name) => [name, `old ${name}\n`])),
    'code.c': `int main() {\n${numbered(8, 'step')}\n  return 0;\n}\n`,
    'crlf.txt': 'one\r\n\r\ntwo\r\n',
    'ending.txt': 'last',
    'gone.txt': 'bye\n',
    'image one.png': '\0one',
    'moved.txt': numbered(10, 'moved'),
    'run me.sh': 'echo\n',
    'syntax.txt': '-- a/x\n- \n',
    'was-file': 'content\n',
  });
  const at = (path) => join(repository.dir, path);
  chmodSync(at('run me.sh'), 0o755);
  rmSync(at('was-file'));
  symlinkSync('code.c', at('was-file'));
  repository.write({
    ...Object.fromEntries(ODD_NAMES.map((name) => [name, `new ${name}\n`])),
    'code.c': `int main() {\n${numbered(8, 'step')}\n  return 1;\n}\n`,
    'crlf.txt': 'one\r\n\r\nthree\r\n',
    'empty é.txt': '',
    'ending.txt': 'last\n',
    'gone.txt': null,
    'image one.png': '\0two',
    'moved.txt': null,
    'new place/movéd.txt': numbered(10, 'moved'),
    'syntax.txt': '++ b/x\ndiff --git a/y b/y\n@@ -1 +1 @@\n',
  });
  repository.git('add', '-A');
  repository.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},vendor/lib`);
  repository.git('commit', '-qm', 'Change\n\n- a list\n--- a/quoted\n+++ b/quoted\n@@ -1 +1 @@\n-x');
  clean = diff();
  files = await parse(clean);
});

describe('a patch from git', () => {
  test('lists the paths and counts that git does', () => {
    const expected = diff('--numstat', '-z').replace('\0moved.txt\0', '').replaceAll('-\t-', '0\t0');
    expect(files.map((entry) => `${entry.additions}\t${entry.deletions}\t${entry.path}\0`).join('')).toBe(expected);
  });

  test('keeps the heading, the mode and the line numbers', () => {
    expect(file('code.c')).toMatchObject({
      status: 'modified',
      oldMode: '100644',
      newMode: '100644',
      hunks: [{ oldStart: 8, newStart: 8, heading: 'int main() {' }],
    });
  });

  test.each([
    ['gone.txt', { status: 'deleted', newMode: null, hunks: [{ oldStart: 1, newStart: 1, lines: ['-bye'] }] }],
    ['empty é.txt', { status: 'added', content: 'text', hunks: [] }],
    ['image one.png', { content: 'binary', hunks: [] }],
    ['new place/movéd.txt', { status: 'renamed', oldPath: 'moved.txt', hunks: [] }],
    ['run me.sh', { oldMode: '100644', newMode: '100755', hunks: [] }],
    ['vendor/lib', { status: 'added', newMode: '160000' }],
    ['was-file', { status: 'modified', newMode: '120000', hunks: [{ lines: ['-content', '+code.c'] }] }],
    ['ending.txt', { hunks: [{ lines: ['-last', '+last'] }] }],
    ['crlf.txt', { hunks: [{ lines: [' one\r', ' \r', '-two\r', '+three\r'] }] }],
    ['syntax.txt', { hunks: [{ lines: ['--- a/x', '-- ', '+++ b/x', '+diff --git a/y b/y', '+@@ -1 +1 @@'] }] }],
  ])('describes %s', (path, expected) => {
    expect(file(path)).toMatchObject(expected);
  });

  test.each([
    ['saved with CRLF', () => clean.replaceAll('\n', '\r\n')],
    ['saved with a BOM', () => `\ufeff${clean}`],
    ['saved as UTF-16', () => Buffer.from(`\ufeff${clean.replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['saved as big-endian UTF-16', () => Buffer.from(`\ufeff${clean}`, 'utf16le').swap16()],
    ['with padded headers', () => clean.replace(/^(diff|index|rename|similarity|old|new|Binary) .*/gm, '$&  ')],
    ['in colour', () => diff('--color=always')],
    ['without prefixes', () => diff('--no-prefix')],
    ['with mnemonic prefixes', () => diff('--src-prefix=i/', '--dst-prefix=w/')],
    ['with long prefixes', () => diff('--src-prefix=before/', '--dst-prefix=after/')],
    ['with unquoted paths', () => repository.git('-c', 'core.quotePath=false', 'diff', 'HEAD^', 'HEAD')],
    ['with binary data', () => diff('--binary')],
    ['as mail', () => repository.git('format-patch', '-1', '--stdout')],
    ['from git show', () => repository.git('show', '--stat', '--patch')],
    ['with bare blank context lines', () => clean.replace(/^ (?=\r?\n)/gm, '')],
    ['without its last newline', () => clean.slice(0, -1)],
    ['in a Markdown fence', () => `Please review:\n\n\`\`\`diff\n${clean}\`\`\`\n`],
  ])('reads the same %s', async (_, variant) => {
    // Only some forms give a blob's whole id.
    const withoutIds = (parsed) => parsed.map(({ blob: _, ...file }) => file);
    expect(withoutIds(await parse(variant()))).toEqual(withoutIds(files));
  });
});

describe('a patch from diff -u', () => {
  const now = '2024-05-01 10:00:00.000000000 +0200';

  test('drops the compared folders and the dates from names', async () => {
    const patch = `diff -ruN old/a b.c new/a b.c\n--- old/a b.c\t${now}\n+++ new/a b.c\t${now}\n@@ -1 +1 @@\n-a\n+b
--- old/n.c\t1970-01-01 01:00:00.000000000 +0100\n+++ new/n.c\t${now}\n@@ -0,0 +1 @@\n+n
Binary files old/i.png and new/i.png differ\n--- x.c.orig\n+++ x.c\n@@ -4,0 +5 @@\n+x\n`;
    expect(await parse(patch)).toMatchObject([
      { path: 'a b.c', status: 'modified' },
      { path: 'n.c', status: 'added' },
      { path: 'i.png', content: 'binary' },
      { path: 'x.c', status: 'modified', oldPath: null, hunks: [{ oldStart: 5, newStart: 5 }] },
    ]);
  });
});

test('a patch saved with CR alone is read', async () => {
  expect(await parse('--- a/x\r+++ b/x\r@@ -1 +1 @@\r-a\r+b\r')).toMatchObject([{ hunks: [{ lines: ['-a', '+b'] }] }]);
});

describe('bad input', () => {
  const names = '--- a/x.ts\n+++ b/x.ts\n';

  test.each(['', ' \r\n\n', '\ufeff'])('%j is an empty change', async (patch) => {
    expect(await parse(patch)).toEqual([]);
  });

  test.each([
    ['prose', 'hello\n', /not a patch.*git diff/],
    ['a cut one-line hunk', `${names}@@ -1 +1 @@\n-a\n`, /"x.ts".*cut short/],
    ['names without a hunk', names, /"x.ts".*cut short/],
    ['a header without changes', 'diff --git a/x.ts b/x.ts\nindex 1234567..89abcde 100644\n', /"x.ts".*cut short/],
    ['a new file without lines', 'diff --git a/x b/x\nnew file mode 100644\nindex 0000000..89abcde\n', /cut short/],
    ['lines past the counts', `${names}@@ -1 +1 @@\n-a\n+b\n\n+hidden\n`, /line 7.*header counts/],
    ['a wrapped line', `${names}@@ -1,2 +1,2 @@\n a\nwrapped\n-b\n+c\n`, /line 5.*wrapped/],
    ['a hunk without names', '@@ -1 +1 @@\n-a\n+b\n', /no "---"/],
    ['a merge', 'diff --cc x.ts\nindex 1,2..3\n', /"x.ts".*merge.*one parent/],
    ['a context diff', '*** x.ts\n--- x.ts\n***************\n', /context diff.*diff -u/],
    ['a file that diff -r left out', 'Only in new: x.ts\n', /x.ts.*diff -ruN/],
  ])('refuses %s', async (_, patch, message) => {
    await expect(parse(patch)).rejects.toMatchObject({
      code: 'invalid_patch',
      message: expect.stringMatching(message),
    });
  });
});

describe('limits', () => {
  const added = (name, count, line = 'x') =>
    `--- /dev/null\n+++ b/${name}\n@@ -0,0 +1,${count} @@\n${`+${line}\n`.repeat(count)}`;

  test('one oversized file is counted and leaves the others whole', async () => {
    const count = MAX_FILE_DIFF_BYTES / 128;
    expect(await parse(added('data.csv', count, 'x'.repeat(128)) + added('a.ts', 1))).toMatchObject([
      { path: 'data.csv', content: 'oversized', additions: count, hunks: [] },
      { path: 'a.ts', content: 'text', hunks: [{ lines: ['+x'] }] },
    ]);
  });

  test('too many files or bytes are refused by the name of the limit', async () => {
    const many = Array.from({ length: MAX_FILES + 1 }, (_, at) => added(at, 1)).join('');
    const refusal = (limit) => ({ code: 'too_large', message: expect.stringContaining(limit) });
    await expect(parse(many)).rejects.toMatchObject(refusal('20,000 files'));
    await expect(parsePatch(new Uint8Array(MAX_PATCH_BYTES + 1))).rejects.toMatchObject(refusal('100 MB'));
  });
});
