import { join } from 'node:path';
import { startMessagesApi } from '../../support/messages-api/server.ts';
import { createBranch } from '../../support/repository.ts';
import { scripted } from '../../support/scripted-model.ts';
import { CONFLICT, pathsOf, winnowIn } from '../../support/winnow-in.ts';

const CODE = 'x = 1\n';
const onBranch = (files = { 'bug.py': CONFLICT }) => {
  const repository = createBranch({ 'a.py': CODE, 'README.md': 'Hello\n' }, files);
  return { ...repository, ...winnowIn(repository.dir) };
};

describe('auto', () => {
  test('widens when a staged file has later edits, and says so', async () => {
    const { git, write, json, run } = onBranch();
    git('mv', 'a.py', 'c.py');
    write({ 'c.py': CODE + CONFLICT });
    expect(await json('review')).toMatchObject({
      status: 1,
      origin: { mode: 'uncommitted', auto: true, leftOut: { commits: 1, files: 0 } },
      stderr: expect.stringContaining('auto chose uncommitted'),
    });
    expect((await run('review --dry-run')).stdout).toMatch(/auto chose uncommitted.*leaves out 1 commit/s);
  });

  test("an untracked file does not hide the branch's commits", async () => {
    const { write, json } = onBranch();
    write({ 'notes.txt': 'later\n' });
    const { status, origin, result } = await json('review');
    expect([status, origin.mode, origin.leftOut, pathsOf(result)]).toEqual([
      1,
      'all',
      undefined,
      ['bug.py', 'notes.txt'],
    ]);
  });

  test('a nested worktree or repository is no change', async () => {
    const { dir, git, json } = onBranch();
    git('worktree', 'add', '-q', '--detach', 'trees/other', 'main');
    git('clone', '-q', dir, 'vendor');
    const { origin, result } = await json('review');
    expect([origin, pathsOf(result)]).toEqual([{ dir, mode: 'branch', auto: true }, ['bug.py']]);
  });

  test('a blocker that was committed stays open when only the README is touched', async () => {
    const { write, commit, json } = onBranch({});
    write({ 'a.py': CONFLICT });
    const { id } = await json('review');
    commit();
    write({ 'README.md': 'Bye\n' });
    expect(await json('review')).toMatchObject({
      id,
      status: 1,
      origin: { mode: 'unstaged' },
      result: { issues: [{ path: 'a.py', status: 'open' }] },
    });
  });

  test('chooses again on resubmission, and keeps the commits that it covered', async () => {
    const { write, commit, json } = onBranch({ 'bug.py': CONFLICT, 'b.py': CODE });
    const { id } = await json('review');
    write({ 'bug.py': CODE });
    const { origin, result } = await json(`review resubmit ${id}`);
    expect([origin.mode, origin.auto, pathsOf(result), result.openIssues]).toEqual([
      'all',
      true,
      ['b.py', 'bug.py'],
      0,
    ]);
    const headCommit = commit();
    expect(await json(`review resubmit ${id}`)).toMatchObject({ headCommit, origin: { mode: 'branch', auto: true } });
  });
});

describe('in the middle of', () => {
  const conflicted = (...command) => {
    const tail = (last) => `a = 1\nb = 1\nc = 1\nd = 1\n${last}\n`;
    const repository = createBranch(
      { 'a.py': CODE, 'both.py': tail('e = 1') },
      { 'a.py': 'x = 2\n', 'both.py': tail('e = 2'), 'mine.py': CODE },
    );
    const { git, commit } = repository;
    git('checkout', '-q', 'main');
    commit({ 'a.py': 'x = 3\n', 'both.py': `z = 1\n${tail('e = 1')}`, 'theirs.py': CONFLICT });
    git('checkout', '-q', 'feature');
    if (command[0] === 'revert') commit({ 'a.py': 'x = 4\n' });
    expect(() => git(...command)).toThrow();
    return { ...repository, ...winnowIn(repository.dir) };
  };

  test.each([
    ['merge', 'main'],
    ['cherry-pick', 'main'],
    ['rebase', 'main'],
    ['revert', 'HEAD^'],
  ])("a %s, only the author's own work is reviewed", async (...command) => {
    const { git, write, json } = conflicted(...command);
    write({ 'a.py': 'x = 5\n', 'slipped-in.py': CODE });
    git('add', '.');
    expect(pathsOf(await json('review --dry-run'))).toEqual(['a.py', 'slipped-in.py']);
  });

  test('a merge, the hook stops staged conflict markers and passes a resolution; `all` is the branch', async () => {
    const { git, write, json } = conflicted('merge', 'main');
    const hook = 'review --mode staged --fail-on blocking';
    git('add', '.');
    expect(await json(hook)).toMatchObject({ status: 1, result: { issues: [{ path: 'a.py' }] } });
    write({ 'a.py': 'x = 5\n' });
    git('add', '.');
    expect((await json(hook)).status).toBe(0);
    expect(pathsOf(await json('review --dry-run --mode all'))).toEqual(['a.py', 'both.py', 'mine.py']);
  });
});

test.each([
  ['--mode staged', { commits: 2, files: 2, paths: ['README.md', 'notes.txt'] }],
  ['--mode unstaged', { commits: 2, files: 0, paths: [] }],
  ['--mode branch', { commits: 0, files: 3, paths: ['README.md', 'a.py', 'notes.txt'] }],
  ['--base HEAD^', { commits: 1, files: 3, paths: ['README.md', 'a.py', 'notes.txt'] }],
  ['--mode all --base HEAD^', { commits: 1, files: 0, paths: [] }],
  ['--mode all', undefined],
  ['--commit HEAD^', { commits: 1, files: 0, paths: [] }],
])('%s records what it leaves out', async (flags, leftOut) => {
  const { git, commit, write, json } = onBranch();
  commit({ 'b.py': CODE });
  write({ 'a.py': 'x = 2\n' });
  git('add', '.');
  write({ 'README.md': 'Bye\n', 'notes.txt': 'later\n' });
  const { origin } = await json(`review --dry-run ${flags}`);
  expect([origin.auto, origin.leftOut]).toEqual([undefined, leftOut]);
});

describe('--range', () => {
  test("is a review of its own, which keeps its start and leaves the branch's alone", async () => {
    const { commit, json, run } = onBranch();
    commit({ 'b.py': CODE });
    const branch = await json('review');
    const range = await json('review --range HEAD^..HEAD');
    expect([range.id === branch.id, pathsOf(range.result)]).toEqual([false, ['b.py']]);

    commit({ 'c.py': CODE });
    expect(pathsOf((await json(`review resubmit ${range.id}`)).result)).toEqual(['b.py', 'c.py']);
    expect((await run(`review resubmit ${branch.id} --range HEAD^..HEAD`)).status).toBe(2);
    expect(await json(`review status ${branch.id}`)).toMatchObject({ status: 1, iteration: 1 });
  });

  test.each(['main..feature', 'main...feature'])('%s does not show what only the base has', async (range) => {
    const { git, commit, json } = onBranch();
    git('checkout', '-q', 'main');
    commit({ 'later.py': CODE });
    expect(pathsOf(await json(`review --dry-run --range ${range}`))).toEqual(['bug.py']);
  });

  test.each([
    ['main', /A\.\.B/],
    ['nope..HEAD', /nope/],
    ['HEAD..main', /Did you mean --range main\.\.HEAD/],
    ['main..HEAD --mode all', /cannot be used with --mode all/],
    ['main..HEAD --base main', /cannot be used with --range/],
    ['main..HEAD --pr 1', /cannot be used with/],
  ])('%s is refused', async (words, message) => {
    expect(await onBranch().run(`review --range ${words}`)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });
});

test('rules come from the tip of the base, whatever the branch has made of them', async () => {
  const model = await startMessagesApi({ answer: scripted() });
  const { dir, git, commit, write } = onBranch({ 'REVIEW.md': 'Lax.\n', '.gitattributes': '* linguist-generated\n' });
  commit({ 'lib/b.py': CODE, 'lib/made.py': 'y = 2\n' });
  git('checkout', '-q', 'main');
  commit({ 'lib/AGENTS.md': 'Amounts are whole cents.\n', '.gitattributes': 'made.py linguist-generated\n' });
  git('checkout', '-q', 'feature');
  write({ 'a.py': 'x = 2\n' });
  try {
    for (const flags of ['--mode branch', '--mode all', '--range main..feature', '--range HEAD^..HEAD']) {
      const before = model.calls.length;
      const { result } = await winnowIn(dir, model.env).json(`review ${flags}`);
      expect(JSON.stringify(model.calls.slice(before))).toContain('Amounts are whole cents.');
      expect(result.files.filter(({ disposition }) => disposition === 'generated')).toMatchObject([
        { path: 'lib/made.py' },
      ]);
    }
  } finally {
    await model.close();
  }
});

test('--paths is read from the current folder, is kept on resubmission, and is lifted by --no-paths', async () => {
  const { dir } = createBranch({ 'a.py': CODE }, { 'lib/b.py': CODE, 'lib/c.js': 'go();\n', 'd.py': 'y = 2\n' });
  const { json } = winnowIn(join(dir, 'lib'));
  const outside = ({ result }) =>
    pathsOf({ files: result.files.filter(({ reasonCode }) => reasonCode === 'outside_paths') });
  const first = await json('review --paths *.py');
  expect(outside(first)).toEqual(['d.py', 'lib/c.js']);
  expect(outside(await json(`review resubmit ${first.id}`))).toEqual(['d.py', 'lib/c.js']);
  expect(outside(await json(`review resubmit ${first.id} --no-paths`))).toEqual([]);
});
