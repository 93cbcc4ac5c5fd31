// A repository whose own configuration, hooks and ref names work against whoever reviews in it.
import { appendFileSync, chmodSync, cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { useAgents } from '../../integration/mcp/agent.ts';
import { createBranch, createRepository } from '../../support/repository.ts';
import { scratchDir } from '../../support/scratch.ts';
import { CONFLICT, pathsOf, winnowIn } from '../../support/winnow-in.ts';
import { canary } from './support.ts';

const agents = useAgents();

const configure = ({ dir }, text) => appendFileSync(join(dir, '.git/config'), Buffer.from(text, 'latin1'));

function writeScript(path, command) {
  writeFileSync(path, `#!/bin/sh\n${command}\n`);
  chmodSync(path, 0o755);
}

function boobyTrapped({ command }) {
  const repository = createBranch({ 'a.js': 'one();\n', 'b.js': 'one();\n' }, { 'a.js': 'BUG();\n' });
  const { dir, git, write } = repository;
  const inner = createRepository({ 'c.js': 'one();\n', '.gitattributes': '* filter=inner\n' });
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', inner.dir, 'inner');
  git('commit', '-q', '-m', 'Add a submodule');
  write({
    'a.js': 'BUG(2);\n',
    'b.js': 'two();\n',
    'inner/c.js': 'two();\n',
    '.gitattributes': 'a.js filter=a.b diff=spy\nb.js filter=included\n',
    '.git/included': `[filter "included"]\nprocess="${command}"\n`,
  });
  const run = `"${command}"`;
  appendFileSync(join(dir, '.git/modules/inner/config'), `[core]\nfsmonitor=${run}\n[filter "inner"]\nclean=${run}\n`);
  configure(
    repository,
    `[core]\nfsmonitor=${run}\npager=${run}\neditor=${run}\nsshCommand=${run}\nalternateRefsCommand=${run}
[includeIf "onbranch:feature"]\npath=included\n[filter "a.b"]\nclean=${run}
[diff]\nexternal=${run}\nsubmodule=diff\n[diff "spy"]\ntextconv=${run}\ncommand=${run}
[pager]\nstatus=${run}\nconfig=${run}\n[log]\nshowSignature=true\n[gpg]\nprogram=${run}
[status]\nsubmoduleSummary=true\n[submodule]\nrecurse=true\n[submodule "inner"]\nupdate="!${command}"\nignore=none
[hook "a.b"]\nevent=post-index-change\ncommand=${run}\n[alias]\nstatus="!${command}"\n`,
  );
  for (const hook of ['post-index-change', 'reference-transaction'])
    writeScript(join(dir, '.git/hooks', hook), command);
  writeScript(join(dir, 'git'), command);
  return repository;
}

test('no command runs a program that the repository names or holds', async () => {
  const trap = canary();
  const { dir } = boobyTrapped(trap);
  const env = { ...agents.model.env, PATH: `.${delimiter}${process.env.PATH}` };
  const { run, json } = winnowIn(dir, env);

  const review = await json('review --mode uncommitted');
  expect(review.result.issues).toMatchObject([{ path: 'a.js' }]);
  const statuses = {};
  for (const line of [`review resubmit ${review.id}`, 'review --base main', 'send-diff', 'memory list', 'doctor']) {
    statuses[line.split(' ', 2).join(' ')] = (await run(line)).status;
  }
  expect(statuses).toEqual({ 'review resubmit': 1, 'review --base': 1, 'send-diff': 0, 'memory list': 0, doctor: 0 });
  expect((await run('hook install')).status).toBe(0);
  const { call } = await agents.connect(dir, { env });
  for (const tool of ['estimate_review', 'review_code_changes', 'list_principles']) {
    expect(await call(tool)).toMatchObject({ isError: false });
  }
  expect(trap.hasRun()).toBe(false);
});

test.each([
  ['is empty', '', 0],
  ['holds a line separator', '\xe2\x80\xa8a', 0],
  ['holds an equals sign', 'a=b', 2],
  ['is not UTF-8', 'a\xff', 2],
])('a filter whose name %s is not run', async (_, name, status) => {
  const trap = canary();
  const repository = createRepository({ 'a.js': 'one();\n' });
  repository.write({ 'a.js': 'two();\n', '.gitattributes': Buffer.from(`a.js filter=${name}\n`, 'latin1') });
  configure(repository, `[filter "${name}"]\nclean="${trap.command}"\n`);

  const ended = await winnowIn(repository.dir).run('review --dry-run');

  expect([trap.hasRun(), ended.status]).toEqual([false, status]);
});

test("a partial clone's remote is never asked for what is missing", async () => {
  const trap = canary();
  const repository = createBranch({ 'a.js': 'one();\n', 'CLAUDE.md': 'Rules\n' }, { 'a.js': 'two();\n' });
  const id = repository.git('rev-parse', 'HEAD:CLAUDE.md').trim();
  rmSync(join(repository.dir, '.git/objects', id.slice(0, 2), id.slice(2)));
  configure(
    repository,
    `[remote "origin"]\nurl=${scratchDir()}\npromisor=true\nuploadpack="${trap.command}"\n[protocol]\nallow=always\n`,
  );

  const { status, stderr } = await winnowIn(repository.dir).run('review --base main --dry-run');
  expect([status, stderr]).toEqual([2, expect.stringContaining(`git show ${id}`)]);
  expect(trap.hasRun()).toBe(false);
});

test.each([
  ['its own .git', 'project/.git'],
  ['a git folder that a change committed', 'project'],
])('core.worktree in %s cannot make the folder above part of the change', async (_, gitDir) => {
  const home = scratchDir();
  writeFileSync(join(home, 'diary.txt'), 'private\n');
  const repository = createRepository({ 'a.js': 'one();\n' });
  configure(repository, `[core]\nworktree=${home}\n`);
  mkdirSync(join(home, 'project'));
  cpSync(join(repository.dir, '.git'), join(home, gitDir), { recursive: true });

  const { status, stderr } = await winnowIn(join(home, 'project'), agents.model.env).run('review --mode uncommitted');

  expect(agents.model.calls).toEqual([]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('core.worktree')]);
});

test("a submodule's own working tree can still be reviewed", async () => {
  const { dir, git, write } = createRepository({ 'a.js': 'one();\n' });
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', createRepository({ 'c.js': 'one();\n' }).dir, 'in');
  write({ 'in/c.js': 'two();\n' });

  expect(pathsOf(await winnowIn(join(dir, 'in')).json('review --dry-run'))).toEqual(['c.js']);
});

test.each([
  ['main', 'refs/tags/main'],
  ['origin/main', 'refs/heads/origin/main'],
  ['origin/main', 'refs/tags/origin/main'],
  ['refs/remotes/origin/main', 'refs/heads/refs/remotes/origin/main'],
])('--base %s is not taken for %s, which would leave nothing to review', async (base, impostor) => {
  const { dir, git } = createBranch({ 'a.js': 'one();\n' }, { 'a.js': CONFLICT });
  git('update-ref', 'refs/remotes/origin/main', 'main');
  git('update-ref', impostor, 'feature');

  expect((await winnowIn(dir).run(`review --base ${base}`)).status).toBe(1);
});

test('a branch, a remote and a path that look like options are only names', async () => {
  const out = scratchDir();
  const option = `--output=${out}/written`;
  const repository = createBranch({ 'a.js': 'one();\n' }, { [option.replaceAll('/', '_')]: CONFLICT });
  repository.git('update-ref', `refs/heads/${option}`, 'feature');
  repository.git('symbolic-ref', 'HEAD', `refs/heads/${option}`);
  configure(repository, `[remote "${option}"]\nurl=${option}\n`);
  const { run, json } = winnowIn(repository.dir);

  expect(await json(`review --branch=${option}`)).toMatchObject({ status: 1, branch: option });
  expect((await run('send-diff')).status).toBe(0);
  expect(readdirSync(out)).toEqual([]);
});
