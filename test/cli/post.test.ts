import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from '@jest/globals';
import { detectJob } from '../../clients/ci/detect-job.ts';
import { runCli } from '../support/cli.ts';
import { startGithub } from '../support/github/server.ts';
import { startGitlab } from '../support/gitlab/server.ts';
import { startMessagesApi } from '../support/messages-api/server.ts';
import { scratchDir } from '../support/scratch.ts';
import { findsNothing, scripted } from '../support/scripted-model.ts';

const source = (name, line) => `function ${name}() {\n  ${line}\n}\n`;

const HOSTS = {
  GitHub: {
    start: (options) => startGithub({ ...options, auth: 'actions' }),
    depthSetting: 'fetch-depth: 0',
    variables: ({ settings, repo }, number) => ({
      GITHUB_ACTIONS: 'true',
      GITHUB_REPOSITORY: repo.path,
      GITHUB_REF: `refs/pull/${number}/merge`,
      GITHUB_API_URL: settings.WINNOW_GITHUB_URL,
      GITHUB_TOKEN: settings.WINNOW_GITHUB_TOKEN,
    }),
  },
  GitLab: {
    start: startGitlab,
    depthSetting: 'GIT_DEPTH: 0',
    variables: ({ settings, repo }, number) => ({
      GITLAB_CI: 'true',
      CI_PROJECT_PATH: repo.path,
      CI_MERGE_REQUEST_IID: String(number),
      CI_SERVER_URL: settings.WINNOW_GITLAB_URL,
      WINNOW_GITLAB_TOKEN: settings.WINNOW_GITLAB_TOKEN,
    }),
  },
};

const servers = [];
afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

describe.each(Object.entries(HOSTS))('in a job on %s', (_, { start, variables, depthSetting }) => {
  async function open(files) {
    const [double, api] = [
      await start({ files: { 'README.md': 'Shop\n' } }),
      await startMessagesApi({ answer: scripted() }),
    ];
    servers.push(double, api);
    const pull = double.open({ files });
    double.repository.commit({ 'later.ts': source('later', 'BUG();') });
    /** A new clone, which has the base checked out, and an empty data folder. */
    async function freshRunner(...cloneFlags) {
      const cwd = scratchDir();
      double.repository.git('clone', '-q', ...cloneFlags, `file://${double.repository.dir}`, cwd);
      const env = { ...api.env, ...variables(double, pull.number), WINNOW_HOME: scratchDir() };
      const { status, stdout, stderr } = await runCli(['review', '--post', '--format', 'json'], { cwd, env });
      return { status, stderr, ...(stdout && JSON.parse(stdout)) };
    }
    return { double, api, pull, freshRunner, check: () => double.checks(pull.head)[0]?.state };
  }
  const statuses = ({ result }) => Object.fromEntries(result.issues.map(({ path, status }) => [path, status]));

  test('fresh runners converge, and obey only timely commands from writers', async () => {
    const flawed = Object.fromEntries(['a', 'b', 'c'].map((name) => [`${name}.ts`, source(name, 'BUG();')]));
    const { api, pull, freshRunner, check } = await open(flawed);
    expect(await freshRunner()).toMatchObject({ status: 1, headCommit: pull.head, result: { openIssues: 3 } });
    const threadOn = (file) => pull.threads().find(({ path }) => path === file);

    pull.reply(threadOn('b.ts').id, '/winnow dismiss Intended');
    pull.reply(threadOn('c.ts').id, '/winnow dismiss Not mine to say', 'reader');
    pull.comment('/winnow approve Of the first commit');
    pull.push({ 'a.ts': source('a', 'mended();') });
    api.answer = findsNothing;
    const second = await freshRunner();
    expect(statuses(second)).toEqual({ 'a.ts': 'fixed', 'b.ts': 'dismissed', 'c.ts': 'open' });
    expect(['a.ts', 'b.ts', 'c.ts'].map((path) => threadOn(path).isResolved)).toEqual([true, true, false]);
    expect(pull.comments()[0].body).toContain('0 new, 1 still open, 1 fixed, 1 dismissed');

    pull.comment('/winnow approve Let me in', 'outsider');
    api.answer = scripted();
    const third = await freshRunner();
    expect([third.status, check(), statuses(third)]).toEqual([1, 'failure', { 'b.ts': 'dismissed', 'c.ts': 'open' }]);

    pull.comment('/winnow approve Known risk');
    expect(await freshRunner()).toMatchObject({ status: 0, decision: { reason: 'Known risk' } });
    expect([check(), pull.threads().length]).toEqual(['success', 3]);
    expect(pull.comments().filter(({ author }) => author === 'bot')).toHaveLength(1);
  });

  test('a failure to post still prints the review, and a shallow clone names the setting', async () => {
    const { double, freshRunner, check } = await open({ 'a.ts': source('a', 'fine();') });
    const shallow = await freshRunner('--depth', '1');
    expect(shallow).toEqual({ status: 2, stderr: expect.stringContaining(depthSetting) });
    double.withhold('comment');
    const stderr = expect.stringContaining('could not be posted');
    expect(await freshRunner()).toMatchObject({ status: 2, state: 'approved', stderr });
    expect(check()).toBe('success');
  });
});

test("the number comes from --pr or a comment's event, and what is missing is named", async () => {
  const GITHUB_EVENT_PATH = join(scratchDir(), 'event.json');
  const env = { GITHUB_ACTIONS: 'true', GITHUB_REPOSITORY: 'acme/shop', GITHUB_TOKEN: 'dummy', GITHUB_EVENT_PATH };
  writeFileSync(GITHUB_EVENT_PATH, JSON.stringify({ issue: { number: 4, pull_request: {} } }));
  expect([(await detectJob(env)).number, (await detectJob(env, 9)).number]).toEqual([4, 9]);
  await expect(detectJob({ ...env, GITHUB_TOKEN: '' })).rejects.toThrow('GITHUB_TOKEN');
  writeFileSync(GITHUB_EVENT_PATH, JSON.stringify({ issue: { number: 4 } }));
  await expect(detectJob(env)).rejects.toThrow('--pr N');
  await expect(detectJob({ GITLAB_CI: 'true', CI_PROJECT_PATH: 'a/b' }, 1)).rejects.toThrow('WINNOW_GITLAB_TOKEN');
  await expect(detectJob({}, 1)).rejects.toThrow('GitHub Actions or GitLab CI');
});
