import { expect, test } from '@jest/globals';
import { decodeText } from '../../../../shared/core/diff/decode.ts';
import { parsePatch } from '../../../../shared/core/diff/parse-patch.ts';
import { readChange } from '../../../../shared/core/snapshot/read-change.ts';

const TEXT = 'café 日本語\n';
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const parseHunk = async (hunk) => (await parsePatch(Buffer.from(`--- a/a.c\n+++ b/a.c\n${hunk}\n`, 'latin1')))[0];

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a BOM', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16', utf16(TEXT)],
  ['big-endian UTF-16', utf16(TEXT).swap16()],
])('decodes %s', (_, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
});

test('a binary file has no text, and a stray byte is marked', () => {
  expect(decodeText(Buffer.from('PNG\0\x01'))).toBeUndefined();
  expect(decodeText(Buffer.from('Jos\xe9 x', 'latin1'))).toBe('Jos\uFFFD x');
});

test.each([
  ['an added line', '-cafe\n+caf\xe9'],
  ['a removed line', '-caf\xe9\n+tea'],
  ['UTF-16 that was diffed as text', '-\0o\0l\0d\0 \0\n+\0n\0e\0w\0 \0'],
])('%s that does not decode leaves its file without hunks', async (_, lines) => {
  expect(await parseHunk(`@@ -1 +1 @@\n${lines}`)).toMatchObject({ content: 'undecodable', additions: 1, hunks: [] });
});

test('a conversion to UTF-8 shows the old bytes as they were', async () => {
  const { hunks } = await parseHunk('@@ -1 +1 @@\n-caf\xe9 = 1\r\n+\xef\xbb\xbfcaf\xc3\xa9 = 1');
  expect(hunks[0].lines).toEqual(['-caf\\xE9 = 1\r', '+\ufeffcafé = 1']);
});

test('a patch in UTF-16 without a BOM is refused with that cause', async () => {
  await expect(parsePatch(Buffer.from('--- a/x\n+++ b/x\n', 'utf16le'))).rejects.toThrow('byte order mark');
});

async function remade(base, head, index = '') {
  const patch = Buffer.from(`diff --git a/a.txt b/a.txt\n${index}Binary files a/a.txt and b/a.txt differ\n`);
  const snapshot = { read: async (side) => new Map([['a.txt', side === 'base' ? base : head]]) };
  return (await readChange({ patch, snapshot }))[0];
}

test('a UTF-16 file that differs too much for a shortest diff is replaced whole', async () => {
  const lines = (word) => utf16(Array.from({ length: 2000 }, (_, line) => `${word} ${line}\n`).join(''));
  expect(await remade(lines('old'), lines('new'))).toMatchObject({ content: 'text', additions: 2000, deletions: 2000 });
});

test('saving a file as UTF-16 is a change, though no letter differs', async () => {
  expect((await remade(Buffer.from('a\nb\n'), utf16('a\nb\n'))).hunks).toMatchObject([
    { heading: expect.stringContaining('utf-8 to utf-16le'), lines: ['-a', '+a'] },
  ]);
});

test('a snapshot does not stand in for other content than the patch names', async () => {
  expect((await remade(utf16('a\n'), utf16('b\n'), 'index 1111111..2222222 100644\n')).content).toBe('binary');
});
