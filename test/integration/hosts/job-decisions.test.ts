// What people's comments cover when each run of `winnow review --post` starts with an empty data folder.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { openHost } from '../../../shared/edges/adapters/open-host.ts';
import { marker } from '../../../shared/service/hosts/markers.ts';
import { readPostedState } from '../../../shared/service/hosts/posted-state.ts';
import { scratchDir } from '../../support/scratch.ts';
import { ANSWERS, findsNothing, scripted } from '../../support/scripted-model.ts';
import { HOSTS, openJobs, source } from '../cli/post-support.ts';

const FLAWED = { 'a.ts': source('a', 'BUG();') };
const query = (sql) => ({ 'db.ts': source('find', `const sql = ${sql};\n  BUG(sql);`) });
const botText = (pull) => pull.comments().flatMap(({ author, body }) => (author === 'bot' ? body : []));

describe.each(Object.entries(HOSTS))('in jobs on %s', (_, host) => {
  test.each(['retargeted', 'rewritten'])('an approval ends when the base is %s', async (how) => {
    const { double, run, check } = await openJobs(host);
    const parent = double.open({ files: { 'parent.ts': source('parent', 'fine();') } });
    const pull = double.open({ files: FLAWED, base: parent.branch });
    await run(pull);
    pull.comment('/winnow approve Known');
    expect([(await run(pull)).status, check(pull)]).toEqual([0, 'success']);

    if (how === 'retargeted') pull.retarget('main');
    else parent.forcePush({ 'parent.ts': source('parent', 'other();') });
    expect([(await run(pull)).status, (await run(pull)).status, check(pull)]).toEqual([1, 1, 'failure']);
    pull.comment('/winnow approve Read again');
    expect([(await run(pull)).status, check(pull)]).toEqual([0, 'success']);
  });

  test('the posted verdict stands without a model, takes decisions, and gives way to `/winnow review`', async () => {
    const { double, api, run, check } = await openJobs(host);
    const pull = double.open({ files: { ...FLAWED, 'b.ts': source('b', 'BUG(b);') } });
    const first = await run(pull);
    const [calls, [summary]] = [api.calls.length, botText(pull)];
    api.answer = findsNothing;
    pull.comment('/winnow help');
    expect(await run(pull)).toMatchObject({ status: 1, result: { openIssues: 2, files: first.result.files } });
    expect(botText(pull)).toEqual([summary, expect.stringContaining('The commands are')]);

    for (const [index, { id }] of pull.threads().entries()) {
      pull.reply(id, '/winnow dismiss Intended');
      expect(await run(pull)).toMatchObject({ status: 1 - index, result: { openIssues: 1 - index } });
    }
    expect([(await run(pull)).status, check(pull), api.calls.length]).toEqual([0, 'success', calls]);
    expect(pull.threads().map(({ isResolved }) => isResolved)).toEqual([true, true]);

    pull.comment('/winnow review');
    await run(pull);
    const afresh = api.calls.length;
    await run(pull);
    expect([afresh > calls, api.calls.length]).toEqual([true, afresh]);
  });

  test('`/winnow review security` runs that type, whose issues the same job lets people dismiss', async () => {
    const { double, api, run, check } = await openJobs(host);
    const pull = double.open({ files: FLAWED });
    api.answer = findsNothing;
    await run(pull);
    api.answer = scripted();
    pull.comment('/winnow review security');
    expect(await run(pull)).toMatchObject({ status: 1, type: 'security' });
    expect([check(pull), check(pull, 'security')]).toEqual(['success', 'failure']);

    const calls = api.calls.length;
    pull.reply(pull.threads()[0].id, '/winnow dismiss Intended');
    expect(await run(pull)).toMatchObject({ status: 0, type: 'full' });
    expect([check(pull, 'security'), api.calls.length]).toEqual(['success', calls]);
  });

  test('a dismissal lapses with its code, shows its reason, and can be given again', async () => {
    const { double, run } = await openJobs(host);
    const pull = double.open({ files: query("'SELECT 1'") });
    await run(pull);
    pull.reply(pull.threads()[0].id, '/winnow dismiss A constant');
    expect((await run(pull)).status).toBe(0);

    pull.push(query('request.sql'));
    expect((await run(pull)).status).toBe(1);
    pull.push({ 'other.ts': source('other', 'fine();') });
    expect((await run(pull)).status).toBe(1);
    const open = pull.threads().filter(({ isResolved }) => !isResolved);
    const told = open.flatMap(({ comments }) =>
      comments.filter(({ body }) => /has changed since.*A constant/.test(body)),
    );
    expect([open.length, told.length]).toEqual([1, 1]);

    pull.reply(open[0].id, '/winnow dismiss Checked by the caller');
    pull.push({ 'other.ts': source('other', 'finer();') });
    expect((await run(pull)).status).toBe(0);
  });
});

describe('in jobs on any host', () => {
  const open = (files?) => openJobs(HOSTS.GitHub, files);

  test('a comment that starts a job for another type leaves `full` unread', async () => {
    const { double, run, check } = await open();
    const pull = double.open({ files: FLAWED });
    const GITHUB_EVENT_PATH = join(scratchDir(), 'event.json');
    writeFileSync(GITHUB_EVENT_PATH, pull.comment('/winnow review security').body);
    await run(pull, { env: { GITHUB_EVENT_PATH } });
    expect([check(pull), check(pull, 'security')]).toEqual([undefined, 'failure']);
  });

  test('a dismissal that is written while a job reads newer code does not cover that code', async () => {
    const { double, api, run } = await open();
    const pull = double.open({ files: query("'SELECT 1'") });
    await run(pull);
    pull.push(query('request.sql'));
    api.answer = scripted({ read: () => void pull.reply(pull.threads()[0].id, '/winnow dismiss A constant') });
    await run(pull);
    expect((await run(pull)).status).toBe(1);
    expect(botText(pull).at(-1)).toContain('dismiss it again');
  });

  test('a dismissed key stays dismissed on other runners, and another key in its place blocks', async () => {
    const { double, run } = await open();
    const token = (tail) => ({
      'keys.ts': `const token = '${['ghp', `R4nd0mT0k3nV4lu3F0rT3st1ngPurp0s${tail}`].join('_')}';\n`,
    });
    const pull = double.open({ files: token('Zx81') });
    const [{ id }] = (await run(pull)).result.issues;
    pull.comment(`/winnow dismiss ${id} A dummy`);
    pull.push({ 'other.ts': source('other', 'fine();') });
    expect((await run(pull)).status).toBe(0);
    pull.push(token('Qw52'));
    expect((await run(pull)).status).toBe(1);
  });

  test("requireHuman refuses the author's approval and takes a colleague's", async () => {
    const { double, run, check } = await open({ '.winnow.yml': 'requireHuman: ["auth.ts"]\n' });
    const pull = double.open({ files: { 'auth.ts': source('auth', 'fine();') } });
    await run(pull);
    expect(botText(pull)[0]).toMatch(/Waiting for a person.*auth\.ts/s);
    pull.comment('/winnow approve Mine');
    expect([(await run(pull)).status, check(pull)]).toEqual([3, 'failure']);
    expect(botText(pull).at(-1)).toContain('other than the author');
    pull.comment('/winnow approve Read it', 'colleague');
    expect([(await run(pull)).status, check(pull)]).toEqual([0, 'success']);
  });

  test('the approval of an unreadable file stands while its content does', async () => {
    const { double, run } = await open();
    const jar = (byte) => ({ 'lib/tool.jar': Uint8Array.of(80, 75, 3, 4, 0, 0, byte) });
    const pull = double.open({ files: jar(1) });
    expect((await run(pull)).status).toBe(3);
    pull.comment('/winnow approve The vendor build');
    for (const name of ['a', 'b']) {
      pull.push({ [`${name}.ts`]: source(name, 'fine();') });
      expect((await run(pull)).status).toBe(0);
    }
    pull.push(jar(2));
    expect((await run(pull)).status).toBe(3);
  });

  test('a review of some paths, a mode or a range passes no check', async () => {
    const { double, run, check } = await open();
    const pull = double.open({ files: { ...FLAWED, 'b.ts': source('b', 'fine();') } });
    for (const flags of [
      ['--mode', 'staged'],
      ['--range', `main..${pull.head}`],
    ]) {
      expect([(await run(pull, { flags })).status, check(pull)]).toEqual([2, undefined]);
    }
    const flags = ['--paths', 'b.ts'];
    await run(pull, { flags });
    pull.comment('/winnow approve Enough');
    expect([(await run(pull, { flags })).status, check(pull)]).toEqual([3, 'failure']);
    expect((await run(pull)).status).toBe(1);
  });

  test('the summary lists a declined finding', async () => {
    const { double, api, run } = await open();
    const pull = double.open({ files: FLAWED });
    api.answer = scripted({ confirm: (call) => ANSWERS.confirm(call, { declined: 'A matter of taste' }) });
    await run(pull);
    expect(botText(pull)[0]).toMatch(/declined by the last pass.*A matter of taste/s);
  });

  test('a state with only a commit and issues is read, and its issues can be dismissed', async () => {
    const { double, run } = await open();
    const pull = double.open({ files: FLAWED });
    await run(pull);
    const host = await openHost(double.settings, double.repo);
    const comments = await host.comments(pull.number);
    const { commit, round, seen, threadsAgree, issues } = readPostedState(comments, 'full');
    const old = { commit, round, seen, threadsAgree, issues: issues.map(({ occurrence: _, ...issue }) => issue) };
    const packed = deflateRawSync(JSON.stringify(old)).toString('base64url').replaceAll('-', '.');
    await host.editComment(pull.number, comments[0].id, marker('summary', 'full', packed));
    pull.reply(pull.threads()[0].id, '/winnow dismiss Intended');
    expect(await run(pull)).toMatchObject({ status: 0, result: { issues: [{ status: 'dismissed' }] } });
    expect(pull.threads()).toMatchObject([{ isResolved: true }]);
  });
});

test.each(['winnow', 'code-scanning'])('the example %s.yml runs on a change of base', (name) => {
  const { on, jobs } = parse(readFileSync(new URL(`../../../examples/github/${name}.yml`, import.meta.url), 'utf8'));
  expect(on.pull_request.types).toContain('edited');
  expect(jobs.review.if).toContain("github.event.action != 'edited' || github.event.changes.base");
});
