// What reads the files of a change: the archive, the scanners and the lexers.
import assert from 'node:assert/strict';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { parsePatch } from '../../../../shared/core/diff/parse-patch.ts';
import { maskText } from '../../../../shared/core/secrets/mask.ts';
import { maskHunks } from '../../../../shared/core/secrets/mask-hunks.ts';
import { Settings } from '../../../../shared/core/settings/schema.ts';
import { openArchiveSnapshot } from '../../../../shared/core/snapshot/archive.ts';
import { buildArchive } from '../../../../shared/core/snapshot/archive-builder.ts';
import { languageFor } from '../../../../shared/core/syntax/languages.ts';
import { lexC } from '../../../../shared/core/syntax/tree-sitter/c-lexer.ts';
import { tokenize } from '../../../../shared/pipeline/fold/tokens.ts';
import { triage } from '../../../../shared/pipeline/triage/triage.ts';
import { checkHostsByLine } from '../../../../shared/pipeline/triage/views/lock/hosts.ts';
import { patchAdding } from '../../../support/patches.ts';
import { AWKWARD, mutated, oneOf, phrase } from '../mutate.ts';
import { SOURCE_WORDS, SOURCES } from '../samples.ts';
import { type Target, unlessRefused } from '../target.ts';
import { snapshotOf } from './settings.ts';

/** A patch that replaces the whole file. */
export function patchReplacing(path: string, before: string, after: string): string {
  const [old, now] = [before, after].map((text) => text.replace(/\n$/, '').split('\n'));
  const lines = [...old.map((line) => `-${line}\n`), ...now.map((line) => `+${line}\n`)];
  return `--- a/${path}\n+++ b/${path}\n@@ -1,${old.length} +1,${now.length} @@\n${lines.join('')}`;
}

export async function triageEdit(path: string, before: string, after: string) {
  const [base, head] = [snapshotOf({ [path]: before }), snapshotOf({ [path]: after })];
  const snapshot = { ...head, read: (side, paths) => (side === 'base' ? base : head).read(side, paths) };
  const files = await parsePatch(Buffer.from(patchReplacing(path, before, after)));
  return triage({ files, snapshot, settings: Settings.parse({}) });
}

const HELD = { 'a.ts': 'one\n', 'b c/é\n.md': 'two '.repeat(50), empty: '' };

function withIndex(archive: Buffer, edit: (index: string) => string): Buffer {
  const end = 16 + archive.readUInt32BE(12);
  const index = gzipSync(edit(gunzipSync(archive.subarray(16, end)).toString()));
  const edited = Buffer.concat([archive.subarray(0, 16), index, archive.subarray(end)]);
  edited.writeUInt32BE(index.length, 12);
  return edited;
}

function readWhole(archive: Buffer) {
  return unlessRefused(['snapshot_unavailable'], async () => {
    const snapshot = openArchiveSnapshot(archive);
    await snapshot.log();
    const found = await snapshot.read('head', await snapshot.list());
    return Object.fromEntries([...found].map(([path, bytes]) => [path, bytes.toString()]));
  });
}

const random = (length: number) =>
  fc.noBias(phrase([...'abcdefghijklmnopqrstuvwzABCDEFGHIJKLMNOPQRSTUVWZ123456789'], length, length));
const carrying = (length: number, write: (secret: string) => string) =>
  fc.noShrink(random(length - 6)).map((rest) => ({ secret: `a1B2c3${rest}`, written: write(`a1B2c3${rest}`) }));
const planted = fc.oneof(
  carrying(36, (secret) => `ghp_${secret}`),
  carrying(30, (secret) => `sk_live_${secret}`),
  carrying(20, (secret) => `password = "${secret}"`),
  carrying(20, (secret) => `postgres://app:${secret}@db.acme.io/x`),
  carrying(32, (secret) => `Authorization: Bearer ${secret}`),
  carrying(64, (secret) => `-----BEGIN ${'PRIVATE'} KEY-----\n${secret}\n-----END PRIVATE KEY-----`),
);
export const SECRET_WORDS = [
  'password',
  'token=',
  ' = ',
  '://',
  ':',
  '@',
  '-----BEGIN ',
  'PRIVATE KEY-----',
  'eyJ',
  'a1',
];
const around = phrase([...AWKWARD, ...SECRET_WORDS], 6);

const source = oneOf(Object.keys(SOURCES)).chain((path) =>
  fc.tuple(fc.constant(path), mutated([SOURCES[path]], SOURCE_WORDS)),
);

const LOCK_LINES = {
  'package-lock.json': '  "resolved": "§/a.tgz",',
  'yarn.lock': '  resolved "§/a.tgz#1"',
  'Cargo.lock': 'source = "registry+§/index"',
  'Gemfile.lock': '  remote: §/',
};

export const contentTargets: Target[] = [
  {
    name: 'an archive with damaged bytes is refused, or gives the same files',
    runs: 250,
    inputs: fc.tuple(fc.noBias(fc.nat(9999)), fc.nat(2), fc.uint8Array({ maxLength: 2 })),
    async check([at, removed, added]) {
      const whole = [...(await buildArchive(snapshotOf(HELD), []))];
      const files = await readWhole(Buffer.from(whole.toSpliced(at % whole.length, removed, ...added)));
      if (!files) return false;
      assert.deepEqual(files, HELD);
    },
  },
  {
    name: 'an archive whose index lies is refused, or gives only what it holds',
    runs: 250,
    inputs: fc.tuple(
      fc.noBias(fc.nat(999)),
      fc.nat(3),
      oneOf(['', '0', '9', '999999999', '-1', ' ', '\0', 'base', '../']),
    ),
    async check([at, removed, added]) {
      const edit = (index: string) => [...index].toSpliced(at % index.length, removed, added).join('');
      const files = await readWhole(withIndex(Buffer.from(await buildArchive(snapshotOf(HELD), [])), edit));
      if (!files) return false;
      for (const text of Object.values(files)) assert.ok(Object.values(HELD).includes(text));
    },
  },
  {
    name: 'a mask never leaves its secret, nor moves a line',
    runs: 600,
    inputs: fc.tuple(oneOf(['a.ts', 'a.yml', 'a.md', '.env']), around, oneOf([' ', '\n']), planted, around),
    async check([path, before, gap, { secret, written }, after]) {
      const text = `${before}${gap}${written}${gap}${after}`;
      const masked = await maskText(path, text);
      assert.ok(!masked.includes(secret), masked);
      assert.equal(masked.split('\n').length, text.split('\n').length);
      const [file] = await parsePatch(Buffer.from(patchAdding({ [path]: text })));
      assert.ok(!JSON.stringify(maskHunks(file)).includes(secret));
    },
  },
  {
    name: "a lock file's new host is the one that a client would call",
    runs: 250,
    inputs: fc.tuple(
      oneOf(Object.keys(LOCK_LINES)),
      phrase(['known.example', 'other.example', '@', ':', '8080', '.', '/', '#', '?', ',', "'", '}', '%40'], 5, 1),
    ),
    async check([path, authority]) {
      const address = `https://${authority}`;
      if (!URL.canParse(`${address}/`) || new URL(`${address}/`).hostname === 'known.example') return false;
      const [before, after] = ['https://known.example', address].map((url) => LOCK_LINES[path].replace('§', url));
      // A name with punctuation in it resolves nowhere.
      if (!/^[\w.]+$/.test(new URL(`${address}/`).hostname)) return false;
      const files = await parsePatch(Buffer.from(patchReplacing(path, before, after)));
      assert.ok(checkHostsByLine(files[0], undefined).length > 0, `${address} went unnoticed`);
    },
  },
  {
    name: 'our JSON parser accepts what JSON.parse accepts',
    runs: 600,
    inputs: mutated([SOURCES['a.json']], [...'{}[],:"\\-+.e01 ', 'true', '\\u12']),
    async check(text) {
      const parsed = await languageFor('package.json').parse(text, 'package.json');
      if (parsed === 'gave up') return false;
      if ('code' in parsed) JSON.parse(text);
      else assert.throws(() => JSON.parse(text));
    },
  },
  {
    name: 'the tokenizers drop nothing but spacing',
    runs: 1000,
    inputs: source,
    check([, text]) {
      const rows = text.split('\n').map((row, line) => ({ text: row, line, above: '' }));
      assert.equal(
        tokenize(rows, false).reduce((all, token) => all + token.text, ''),
        text,
      );
      const lexed = lexC(text);
      if ('errorLine' in lexed) return false;
      const spans = [...lexed.tokens, ...lexed.comments].sort((a, b) => a.start - b.start);
      const covered = spans.map(({ start, end }) => lexed.source.slice(start, end)).join('');
      assert.equal(covered.replace(/\s/g, ''), lexed.source.replace(/\s/g, ''));
    },
  },
  {
    name: 'damaged source is read in full, unless only its form changed',
    runs: 250,
    inputs: source,
    async check([path, text]) {
      const [{ entry, pieces }] = (await triageEdit(path, SOURCES[path], text.toWellFormed())).files;
      const digits = (code: string) => code.replace(/[^1-9]/g, '');
      if (entry.disposition === 'formatting') return assert.equal(digits(text), digits(SOURCES[path]));
      assert.equal(entry.disposition, 'reviewed');
      const changed = pieces.flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines));
      assert.equal(changed.length, entry.additions + entry.deletions);
    },
  },
];
