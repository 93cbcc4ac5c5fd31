// Plants slips in a scratch clone as a real commit, so that git makes the diff. It uses nothing of the fold.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { numberLines } from '../shared/core/diff/file-diff.ts';
import { parsePatch } from '../shared/core/diff/parse-patch.ts';
import type { Case } from './cases.ts';

export const KINDS = ['replaced', 'dropped', 'inserted', 'misspelt', 'reverted'];

/** @returns A function that draws an index below its argument. */
export function seededRandom(seed: string) {
  let draws = 0;
  return (below: number) => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() % below;
}

const tokensOf = (text: string) => [...text.matchAll(/\w+|[^\w\s]/g)];
const isWord = (token: string) => /\w/.test(token);

/** The removed line that shares most of its tokens with the added one, if any shares over half. */
function oldFormOf({ text, removed }) {
  const own = new Set(tokensOf(text).map(String));
  const scored = removed.map((old) => {
    const theirs = new Set(tokensOf(old).map(String));
    return { old, score: (2 * [...theirs].filter((token) => own.has(token)).length) / (own.size + theirs.size) };
  });
  return scored.filter(({ score }) => score > 0.5).sort((a, b) => b.score - a.score)[0]?.old;
}

/** New tokens come from the change's own added lines, so that a slip can look like one of its edits. */
function spoil(kind: string, target, lines, random) {
  const pick = (items) => items[random(items.length)];
  const { text } = target;
  if (kind === 'reverted') return oldFormOf(target);
  const tokens = tokensOf(text).filter(([token]) => kind !== 'misspelt' || /\w\w/.test(token));
  if (tokens.length === 0) return undefined;
  const { 0: token, index } = pick(tokens);
  const put = (middle: string) => text.slice(0, index) + middle + text.slice(index + token.length);
  const [other] = pick(tokensOf(pick(lines).text));
  if (kind === 'dropped') return put('');
  if (kind === 'inserted') return put(isWord(other) && isWord(token) ? `${other} ${token}` : other + token);
  if (kind === 'replaced') return isWord(other) === isWord(token) ? put(other) : undefined;
  const at = random(token.length - 1);
  const [a, b] = token.slice(at);
  return put(token.slice(0, at) + pick([b + a, a, a + a + b]) + token.slice(at + 2));
}

/** @param skipped Files in which nothing is planted. */
export async function openPlanter(entry: Case, skipped: Set<string>) {
  const dir = mkdtempSync(join(tmpdir(), 'winnow-slips-'));
  const git = (args: string[], input?: Buffer) =>
    execFileSync('git', args, { cwd: dir, input, maxBuffer: 2 ** 30, env: { PATH: process.env.PATH } });
  git(['clone', '-q', '--bare', '--shared', resolve(entry.dir), '.']);
  const lines = (await parsePatch(git(['diff', '-M', '-l0', entry.base, entry.head])))
    .filter(({ path }) => !skipped.has(path))
    .flatMap(({ path, newMode, hunks }) =>
      hunks.map(numberLines).flatMap((rows) => {
        const removed = rows.filter(({ kind }) => kind === 'removed').map(({ text }) => text);
        return rows
          .filter(({ kind, text }) => kind === 'added' && text.trim() !== '')
          .map(({ text, newLine }) => ({ path, mode: newMode ?? '100644', line: newLine, text, removed }));
      }),
    );

  const fileWith = ({ path, mode, line, text }) => {
    const rows = git(['cat-file', 'blob', `${entry.head}:${path}`])
      .toString('latin1')
      .split('\n');
    rows[line - 1] = Buffer.from(text).toString('latin1') + (rows[line - 1].endsWith('\r') ? '\r' : '');
    const content = rows.join('\n');
    return `M ${mode} inline ${Buffer.from(path).toString('latin1')}\ndata ${content.length}\n${content}\n`;
  };
  return {
    dir,
    /** Each slip is in a file of its own, on a line drawn evenly from all added lines. */
    plant(count: number, random, kinds = KINDS) {
      const planted = new Map();
      while (planted.size < count) {
        const kind = kinds[planted.size % kinds.length];
        const target = lines[random(lines.length)];
        const text = planted.has(target.path) ? undefined : spoil(kind, target, lines, random);
        const differs = text !== undefined && tokensOf(text).join(' ') !== tokensOf(target.text).join(' ');
        if (differs) planted.set(target.path, { ...target, kind, was: target.text, text });
      }
      const header = `commit refs/heads/slips\ncommitter Bench <bench@example.com> 0 +0000\ndata 0\nfrom ${entry.head}\n`;
      git(
        ['fast-import', '--quiet', '--force'],
        Buffer.from(header + [...planted.values()].map(fileWith).join(''), 'latin1'),
      );
      return { commit: git(['rev-parse', 'slips']).toString().trim(), planted: [...planted.values()] };
    },
    close: () => rmSync(dir, { recursive: true, force: true }),
  };
}
