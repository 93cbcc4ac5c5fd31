import { expect, test } from '@jest/globals';
import { parsePatch } from '../../../shared/core/diff/parse-patch.ts';
import { buildArchive } from '../../../shared/core/snapshot/archive-builder.ts';
import { openCheckoutSnapshot } from '../../../shared/edges/checkout/checkout-snapshot.ts';
import { collectChange } from '../../../shared/edges/checkout/collect-change.ts';
import { githubToken } from '../../support/fake-secrets.ts';
import { createBranch } from '../../support/repository.ts';
import { scripted } from '../../support/scripted-model.ts';
import { freshRepo, requestAdding } from './requests.ts';

const BASE = { 'src/cart.ts': 'total();\n', 'src/tax.ts': 'export const RATE = 0.19;\n' };
const HEAD = { 'src/cart.ts': 'total();\nBUG();\n' };

/** Has the reviewer read a file that the change leaves alone. Gives what the tool showed. */
function readUnchangedFile(model) {
  const shown = [];
  model.answer = scripted({
    confirm({ turn, toolResults }) {
      shown.push(...toolResults.map(({ text }) => text));
      return turn === 1 ? { toolCalls: [{ name: 'read', input: { path: 'src/tax.ts' } }] } : undefined;
    },
  });
  return shown;
}

const FOUND = { error: null, state: 'changes_requested', result: { issues: [{ path: 'src/cart.ts', startLine: 2 }] } };

export function sourceSuite(cloud) {
  test('a presigned upload brings a patch and a snapshot, which a tool reads', async () => {
    const { client, model, ended } = cloud;
    const change = await collectChange({ dir: createBranch(BASE, HEAD).dir, mode: 'branch' });
    const archive = await buildArchive(openCheckoutSnapshot(change.snapshot), await parsePatch(change.patch));
    const repo = freshRepo();
    const snapshot = { id: await client.upload(repo, archive), format: 'archive' };
    const source = { kind: 'upload', patch: await client.upload(repo, change.patch), snapshot };
    const shown = readUnchangedFile(model);

    expect(await ended(await client.submit({ repo, source }))).toMatchObject(FOUND);
    expect(shown).toEqual([expect.stringContaining('1|export const RATE = 0.19;')]);
  });

  test('a private git remote is fetched with its token, and reviewed from the merge base', async () => {
    const { client, model, ended, remote } = cloud;
    remote.commit(BASE);
    remote.git('checkout', '-q', '-b', 'feature');
    const headCommit = remote.commit(HEAD);
    remote.git('checkout', '-q', 'main');
    remote.commit({ 'src/later.ts': 'later();\n' });
    const shown = readUnchangedFile(model);

    const source = { kind: 'git', remote: remote.url, base: 'main', head: 'feature' };
    const review = await ended(await client.submit({ source }));
    expect(review).toMatchObject({ ...FOUND, headCommit });
    expect(review.result.files.map(({ path }) => path)).toEqual(['src/cart.ts']);
    expect(shown).toEqual([expect.stringContaining('1|export const RATE = 0.19;')]);
  });

  test('the bundles hold the grammars, which prove that a Python file was only reformatted', async () => {
    const { client, ended, remote } = cloud;
    remote.commit({ 'tax.py': 'def tax(net,rate):\n    return net*rate\n' });
    remote.git('checkout', '-q', '-b', 'reformat');
    remote.commit({ 'tax.py': 'def tax(net, rate):\n    return net * rate\n' });
    remote.git('checkout', '-q', 'main');

    const source = { kind: 'git', remote: remote.url, base: 'main', head: 'reformat' };
    const { result } = await ended(await client.submit({ source }));
    expect(result.files).toMatchObject([{ path: 'tax.py', disposition: 'formatting' }]);
  });

  test('a remote outside the allow-list is refused', async () => {
    const source = { kind: 'git', remote: cloud.remote.url.replace('/acme/', '/other/'), base: 'main', head: 'x' };
    await expect(cloud.client.submit({ source })).rejects.toMatchObject({ code: 'address_not_allowed' });
  });

  test('the bundles hold what is loaded only for settings, secrets and lock files', async () => {
    const { client, ended, model, functions } = cloud;
    const config = 'ignore: ["skipped/**"]';
    const files = {
      'a.ts': `connect('${githubToken}');`,
      'skipped/b.ts': 'BUG',
      'yarn.lock': '# yarn lockfile v1\n\nleft-pad@^1.0.0:\n  version "1.3.0"',
    };
    const { repo, source } = requestAdding(files);
    const patch = await client.upload(repo, Buffer.from(source.patch));
    const calls = model.calls.length;

    const { result } = await ended(await client.submit({ repo, config, source: { kind: 'upload', patch } }));
    expect(result.issues).toMatchObject([{ path: 'a.ts', source: 'check' }]);
    expect(result.files.find(({ path }) => path === 'skipped/b.ts').disposition).toBe('generated');
    const prompts = model.calls.slice(calls).map(({ text }) => text);
    expect(prompts.join()).toMatch(/left-pad.*1\.3\.0/);
    expect([...prompts, ...Object.values(functions).flatMap(({ log }) => log)].join('')).not.toContain(githubToken);
  });
}
