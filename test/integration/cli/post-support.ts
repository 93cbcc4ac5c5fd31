// CI jobs on a stand-in host.
import { afterEach } from '@jest/globals';
import { runCli } from '../../support/cli.ts';
import { startGithub } from '../../support/github/server.ts';
import { startGitlab } from '../../support/gitlab/server.ts';
import { startMessagesApi } from '../../support/messages-api/server.ts';
import { scratchDir } from '../../support/scratch.ts';
import { scripted } from '../../support/scripted-model.ts';

export const source = (name, line) => `function ${name}() {\n  ${line}\n}\n`;

export const HOSTS = {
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

export async function openJobs({ start, variables }, files = { 'README.md': 'Shop\n' }) {
  const [double, api] = [await start({ files }), await startMessagesApi({ answer: scripted() })];
  servers.push(double, api);
  /** A new clone, which has `main` checked out, and an empty data folder. */
  async function run(pull, { cloneFlags = [], flags = [], env: more } = {}) {
    const cwd = scratchDir();
    double.repository.git('clone', '-q', ...cloneFlags, `file://${double.repository.dir}`, cwd);
    const env = { ...api.env, ...variables(double, pull.number), WINNOW_HOME: scratchDir(), ...more };
    const { status, stdout, stderr } = await runCli(['review', '--post', '--format', 'json', ...flags], { cwd, env });
    return { status, stderr, ...(stdout && JSON.parse(stdout)) };
  }
  const check = (pull, type = 'full') => double.checks(pull.head).find(({ name }) => name === `winnow/${type}`)?.state;
  return { double, api, run, check };
}
