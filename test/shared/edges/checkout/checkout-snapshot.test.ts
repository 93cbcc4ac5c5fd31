import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_SNAPSHOT_FILE_BYTES } from '../../../../shared/core/snapshot/snapshot.ts';
import { openCheckoutSnapshot } from '../../../../shared/edges/checkout/checkout-snapshot.ts';
import { collectChange } from '../../../../shared/edges/checkout/collect-change.ts';
import { createBranch, createRepository } from '../../../support/repository.ts';
import { scratchDir } from '../../../support/scratch.ts';

const open = async (query) => openCheckoutSnapshot((await collectChange(query)).snapshot);
const texts = async (snapshot, side, paths) =>
  Object.fromEntries(
    [...(await snapshot.read(side, paths))].map(([path, bytes]) => [path, Buffer.from(bytes).toString()]),
  );

test('a branch has its head tree, any file of its base, and its log', async () => {
  const { dir, git } = createBranch({ 'é/a b': 'one', 'CLAUDE.md': 'rules', gone: 'g' }, { 'é/a b': '', gone: null });
  const snapshot = await open({ dir });
  const paths = ['é/a b', 'CLAUDE.md', 'gone', 'é', '../outside'];

  expect(await snapshot.list()).toEqual(['CLAUDE.md', 'é/a b']);
  expect(await texts(snapshot, 'head', paths)).toEqual({ 'é/a b': '', 'CLAUDE.md': 'rules' });
  expect(await texts(snapshot, 'base', paths)).toEqual({ 'é/a b': 'one', 'CLAUDE.md': 'rules', gone: 'g' });
  expect(await snapshot.log()).toEqual([
    { commit: git('rev-parse', 'HEAD').trim(), date: expect.stringMatching(/^\d{4}-\d\d-\d\dT/), subject: 'Change' },
    expect.objectContaining({ subject: 'Start' }),
  ]);
});

test.each([
  ['staged', { a: 'one' }, { a: 'two', b: 'b' }],
  ['unstaged', { a: 'two', b: 'b' }, { a: 'three', b: 'b', c: 'c' }],
  ['uncommitted', { a: 'one' }, { a: 'three', b: 'b', c: 'c' }],
])('the sides of %s changes are fixed at submission', async (mode, base, head) => {
  const { dir, git, write, commit } = createRepository({ a: 'one' });
  write({ a: 'two', b: 'b' });
  git('add', '-A');
  write({ a: 'three', c: 'c' });
  const snapshot = await open({ dir, mode });
  commit({ a: 'later', b: null, c: 'later' });
  git('prune');

  expect(await texts(snapshot, 'base', ['a', 'b', 'c'])).toEqual(base);
  expect(await texts(snapshot, 'head', ['a', 'b', 'c'])).toEqual(head);
});

test('ignored files, links and large files cannot be read, committed or not', async () => {
  const { dir, write, commit } = createRepository({ '.gitignore': '.env\n', link: 'a file at first' });
  write({ '.env': 'secret', link: null, large: Buffer.alloc(MAX_SNAPSHOT_FILE_BYTES + 1) });
  symlinkSync('.env', join(dir, 'link'));
  const uncommitted = await open({ dir });
  commit();

  for (const snapshot of [uncommitted, await open({ dir, base: 'HEAD^' })]) {
    expect(await snapshot.list()).toEqual(['.gitignore', 'large']);
    expect(await texts(snapshot, 'head', ['.env', 'link', 'large'])).toEqual({});
  }
});

test('blobs that a partial clone lacks are left out, not fetched', async () => {
  const { dir, git, commit } = createRepository({ absent: 'absent', present: 'present' });
  commit({ absent: null });
  git('config', 'uploadpack.allowFilter', 'true');
  const clone = scratchDir();
  git('clone', '-q', '--filter=blob:none', `file://${dir}`, clone);
  const snapshot = await open({ dir: clone, commit: 'HEAD^' });

  expect(await texts(snapshot, 'head', ['absent', 'present'])).toEqual({ present: 'present' });
});

test('a repository that is gone, or a damaged descriptor, is unavailable', async () => {
  const { dir } = createBranch({ a: 'one' }, { a: 'two' });
  const snapshot = await open({ dir });
  rmSync(dir, { recursive: true });
  const unavailable = expect.objectContaining({ code: 'snapshot_unavailable' });

  await expect(snapshot.read('head', ['a'])).rejects.toEqual(unavailable);
  expect(() => openCheckoutSnapshot(Buffer.from('{}'))).toThrow(unavailable);
});
