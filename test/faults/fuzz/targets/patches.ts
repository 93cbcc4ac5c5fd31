import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { once } from '../../../../shared/core/base/once.ts';
import { decodeText } from '../../../../shared/core/diff/decode.ts';
import { parsePatch } from '../../../../shared/core/diff/parse-patch.ts';
import { scratchDir } from '../../../support/scratch.ts';
import { AWKWARD, mutated, oneOf, phrase } from '../mutate.ts';
import { PATCH_WORDS, PATCHES } from '../samples.ts';
import { type Target, unlessRefused } from '../target.ts';

const read = (patch: string | Uint8Array) => unlessRefused(['invalid_patch'], () => parsePatch(Buffer.from(patch)));
const folder = once(async () => scratchDir());
const signed = ({ hunks }, sign: string) => hunks.flatMap(({ lines }) => lines.filter((line) => line[0] === sign));
const lastName = (path: string) => /[\w.]*$/.exec(path.replace(/[^\w.]+$/, ''))[0];

/** What git would change, or undefined if it refuses the patch. */
async function numstat(patch: string) {
  const options = { input: patch, cwd: await folder(), env: process.env, encoding: 'utf8' };
  const { status, stdout } = spawnSync('git', ['apply', '--numstat', '-z'], options);
  if (status !== 0) return undefined;
  return [...stdout.matchAll(/(\d+)\t(\d+)\t([^\0]*)\0/g)].map(([, added, removed, path]) => ({
    path,
    changed: Number(added) + Number(removed),
  }));
}

const quote = (path: string) =>
  `"${[...Buffer.from(path)].map((byte) => (/[\w/. ]/.test(String.fromCharCode(byte)) ? String.fromCharCode(byte) : `\\${byte.toString(8).padStart(3, '0')}`)).join('')}"`;

const wellFormed = AWKWARD.filter((text) => text.isWellFormed() && text !== '\0');
const name = phrase([...wellFormed.filter((text) => text !== '/'), 'a', 'b', ' b', ' and ', '--'], 4, 1);
const content = phrase(['-- ', '++ ', '@@ -1 +1 @@', 'diff --git a/x b/x', 'From 1234567 ', '\\', 'é', '\r', 'a'], 3);
const hunkLine = fc.tuple(oneOf([...'+- ']), content).map((parts) => parts.join(''));

export const patchTargets: Target[] = [
  {
    name: 'a damaged patch is refused, or counts what it holds',
    runs: 1500,
    inputs: mutated(PATCHES, PATCH_WORDS, 4),
    async check(patch) {
      const files = await read(patch);
      if (!files) return false;
      assert.equal(new Set(files.map(({ path }) => path)).size, files.length);
      for (const file of files) {
        assert.notEqual(file.path, '');
        if (file.content !== 'text') continue;
        assert.deepEqual([file.additions, file.deletions], [signed(file, '+').length, signed(file, '-').length]);
      }
    },
  },
  {
    name: 'no line that git would apply is lost, or shown under another name',
    runs: 300,
    inputs: mutated(PATCHES, PATCH_WORDS),
    async check(patch) {
      const files = await read(patch);
      const applied = files && (await numstat(patch));
      if (!applied) return false;
      for (const { path, changed } of applied) {
        const isSame = (other: string | null) => other !== null && lastName(other) === lastName(path);
        const ours = files.filter((file) => isSame(file.path));
        // Two diffs of one file are combined, and may cancel.
        const isCombined = applied.filter((other) => isSame(other.path)).length > 1 || files.length < applied.length;
        // Without a "deleted file" line, git takes /dev/null for a name.
        if (path === 'dev/null') continue;
        if (changed === 0 || (isCombined && ours.every(({ content }) => content === 'text'))) continue;
        const counted = ours.reduce((sum, file) => sum + file.additions + file.deletions, 0);
        assert.ok(counted >= changed, `git changes ${changed} lines of ${JSON.stringify(path)}, we show ${counted}`);
      }
    },
  },
  {
    name: 'any path and any lines come back from a patch',
    runs: 1000,
    inputs: fc.tuple(fc.array(name, { minLength: 1, maxLength: 3 }), fc.array(hunkLine, { minLength: 1 })),
    async check([names, lines]) {
      const path = names.join('/');
      const [a, b] = ['a/', 'b/'].map((prefix) => (/^[\w/ -]+$/.test(path) ? prefix + path : quote(prefix + path)));
      const [old, now] = ['+', '-'].map((sign) => lines.filter((line) => line[0] !== sign).length);
      const header = `diff --git ${a} ${b}\n--- ${a}\t\n+++ ${b}\t\n@@ -1,${old} +1,${now} @@\n`;
      const [file, ...others] = await parsePatch(Buffer.from(`${header}${lines.join('\n')}\n`));
      assert.deepEqual([file.path, file.hunks[0].lines, others], [path, lines, []]);
    },
  },
  {
    name: 'text comes back from UTF-8 and UTF-16',
    runs: 500,
    inputs: phrase([...wellFormed, 'a', '漢']),
    async check(text) {
      const wide = () => Buffer.from(`\ufeff${text}`, 'utf16le');
      for (const bytes of [Buffer.from(`\ufeff${text}`), wide(), wide().swap16()]) {
        assert.equal(await decodeText(bytes), text);
      }
    },
  },
  {
    name: 'bytes that do not decode keep every line',
    runs: 500,
    inputs: mutated(
      ['caf\xe9 na\xefve\nx = 1\n', '\x82\xb1\x82\xf1\x82\xc9\x82\xbf\x82\xcd\nx\n'],
      [...'\x81\x8f\xe9\xff\n'],
    ),
    async check(raw) {
      const bytes = Buffer.from(`# ${raw}`, 'latin1');
      const text = await decodeText(bytes);
      if (text === undefined) return false;
      assert.equal(text.split('\n').length, bytes.toString('latin1').split('\n').length);
    },
  },
];
