import { openArchiveSnapshot } from '../../../shared/core/snapshot/archive.ts';
import { createBranch, createRepository } from '../../support/repository.ts';
import { addCommits, gitDiff, serve, WITH_FILTERS } from './support.ts';

const idOf = ({ git }, name) => git('rev-parse', `${name}^{commit}`).trim();

function merge({ git }, into, from) {
  const parents = ['-p', into, '-p', from];
  git('update-ref', `refs/heads/${into}`, git('commit-tree', `${into}^{tree}`, ...parents, '-m', 'Merge').trim());
}

async function expectMergeBaseOfGit(repository, config) {
  const change = await (await serve(repository, { config })).fetch();
  expect(change.baseCommit).toBe(repository.git('merge-base', 'main', 'feature').trim());
  expect(Buffer.from(change.patch).toString()).toBe(gitDiff(repository).toString());
  return change;
}

describe.each([
  ["git's defaults", {}],
  ['filters', WITH_FILTERS],
])('from a server with %s', (_, config) => {
  test('deepens to a distant merge base, and reads the log', async () => {
    const repository = createRepository({ a: 'a\n' });
    addCommits(repository, 'main', 10);
    addCommits(repository, 'feature', 40, 'main');
    addCommits(repository, 'main', 140);
    const log = await openArchiveSnapshot((await expectMergeBaseOfGit(repository, config)).archive).log();
    expect(log.map(({ commit, date, subject }) => `${commit} ${date} ${subject}\n`).join('')).toBe(
      repository.git('log', '-30', '--format=%H %aI %s', 'feature'),
    );
  });

  test('is not misled by an old common commit when the base was merged into the branch', async () => {
    const repository = createRepository({ a: 'a\n' });
    addCommits(repository, 'feature', 1, 'main');
    addCommits(repository, 'side', 1, 'main');
    addCommits(repository, 'main', 2);
    merge(repository, 'feature', 'main');
    addCommits(repository, 'main', 50);
    // This puts the first commit two steps from the base's tip, while the true merge base is 51 away.
    merge(repository, 'main', 'side');
    await expectMergeBaseOfGit(repository, config);
  });
});

test('fetches whole commits from a server that forbids the tree filter', async () => {
  const config = { ...WITH_FILTERS, 'uploadpackfilter.tree.allow': 'false' };
  await expectMergeBaseOfGit(createBranch({ a: 'a\n' }, { a: 'b\n' }), config);
});

test('takes the newer merge base after a criss-cross merge', async () => {
  const repository = createRepository({ a: 'a\n' });
  addCommits(repository, 'feature', 3, 'main');
  addCommits(repository, 'main', 1);
  const featureBefore = idOf(repository, 'feature');
  merge(repository, 'feature', 'main');
  merge(repository, 'main', featureBefore);
  expect((await expectMergeBaseOfGit(repository, WITH_FILTERS)).baseCommit).toBe(featureBefore);
});

test('takes tags, full refs and commit ids, and prefers a branch to a tag', async () => {
  const repository = createBranch({ a: 'a\n' }, { a: 'b\n' });
  const expected = { baseCommit: idOf(repository, 'main'), headCommit: idOf(repository, 'feature') };
  repository.git('tag', '-a', '-m', 'First', 'v1', 'main');
  repository.git('update-ref', 'refs/pull/7/head', repository.commit({ a: 'c\n' }));
  const pulled = { ...expected, headCommit: idOf(repository, 'feature') };
  repository.git('tag', 'main', 'feature');
  const { fetch } = await serve(repository, { config: WITH_FILTERS });
  expect(await fetch({ base: 'v1', head: 'refs/pull/7/head' })).toMatchObject(pulled);
  expect(await fetch({ head: expected.headCommit })).toMatchObject(expected);
  expect((await fetch({ base: 'feature' })).patch).toHaveLength(0);
});

test('names a ref or a commit that is not there', async () => {
  const repository = createBranch({ a: 'a\n' }, { a: 'b\n' });
  const { fetch } = await serve(repository);
  for (const head of ['missing', 'f'.repeat(40), repository.git('rev-parse', 'main:a').trim()]) {
    await expect(fetch({ head })).rejects.toMatchObject({
      code: 'unknown_ref',
      message: expect.stringContaining(head),
    });
  }
  await expect((await serve(createRepository())).fetch()).rejects.toMatchObject({ code: 'unknown_ref' });
});

test('tells unrelated histories from a merge base that is too deep', async () => {
  const repository = createBranch({ a: 'a\n' }, { a: 'b\n' });
  addCommits(repository, 'main', 10);
  repository.git('branch', 'orphan', repository.git('commit-tree', 'main^{tree}', '-m', 'Alone').trim());
  const { fetch } = await serve(repository);
  const failure = (words) => ({ code: 'no_merge_base', message: expect.stringContaining(words) });
  await expect(fetch({ head: 'orphan' })).rejects.toMatchObject(failure('share no history'));
  await expect(fetch({}, { limits: { depth: 5 } })).rejects.toMatchObject(failure('within 5 commits'));
});
