import { once } from 'node:events';
import { createServer } from 'node:http';
import { githubWebhooks } from '../../../shared/edges/adapters/github/webhooks.ts';
import { disarmQuickActions } from '../../../shared/edges/adapters/gitlab/quick-actions.ts';
import { openHost } from '../../../shared/edges/adapters/open-host.ts';
import { checkRequest } from '../../support/github/description.ts';
import { startGithub } from '../../support/github/server.ts';
import { startGitlab } from '../../support/gitlab/server.ts';

const FIRST_LINE = { path: 'a.ts', oldPath: 'a.ts', side: 'new', startLine: 1, endLine: 1, otherLine: null };
const failure = (kind, text) => ({ name: 'HostError', kind, message: expect.stringContaining(text) });

test.each([
  ['github', {}, 'WINNOW_GITHUB_TOKEN'],
  ['github', { WINNOW_GITHUB_TOKEN: 'hidden\ntoken' }, 'WINNOW_GITHUB_TOKEN'],
  ['github', { WINNOW_GITHUB_APP_ID: '1' }, 'WINNOW_GITHUB_PRIVATE_KEY must'],
  ['github', { WINNOW_GITHUB_PRIVATE_KEY: 'hidden' }, 'WINNOW_GITHUB_APP_ID must'],
  ['github', { WINNOW_GITHUB_APP_ID: '1', WINNOW_GITHUB_PRIVATE_KEY: 'hidden' }, '.pem'],
  ['github', { WINNOW_GITHUB_TOKEN: 'hidden', WINNOW_GITHUB_URL: 'http://a:hidden@127.0.0.1' }, 'WINNOW_GITHUB_URL'],
  ['gitlab', { WINNOW_GITLAB_TOKEN: '' }, 'WINNOW_GITLAB_TOKEN'],
  ['gitlab', { WINNOW_GITLAB_TOKEN: 'hidden', WINNOW_GITLAB_URL: 'no-scheme' }, 'WINNOW_GITLAB_URL'],
])('%s with %j names the setting and not its value', async (kind, settings, text) => {
  const error = await openHost(settings, { kind, path: 'acme/shop' }).catch((thrown) => thrown);
  expect(error).toMatchObject(failure('setup', text));
  expect(error.message).not.toContain('hidden');
});

describe('an unusual reply', () => {
  let reply;
  const server = createServer((request, response) => {
    const identities = {
      '/graphql': { data: { viewer: { login: 'bot' } } },
      '/api/v4/user': { id: 1, username: 'bot' },
    };
    response.setHeader('content-type', 'application/json');
    if (identities[request.url]) response.end(JSON.stringify(identities[request.url]));
    else reply(response);
  });
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => void server.close().closeAllConnections());
  async function listComments(kind, answer) {
    reply = answer;
    const prefix = `WINNOW_${kind.toUpperCase()}`;
    const settings = { [`${prefix}_TOKEN`]: 'dummy', [`${prefix}_URL`]: `http://127.0.0.1:${server.address().port}/` };
    return (await openHost(settings, { kind, path: 'acme/shop' })).comments(1);
  }

  test.each(['github', 'gitlab'])('from %s is never taken for an empty list', async (kind) => {
    for (const answer of [
      (response) => response.write('[', () => response.destroy()),
      (response) => response.destroy(),
      (response) => response.end('<html>Sign in</html>'),
      (response) => response.end('[{}]'),
    ]) {
      await expect(listComments(kind, answer)).rejects.toMatchObject(failure('transient', '_URL'));
    }
  });

  test("waits for GitHub's hourly reset only when that limit is spent", async () => {
    const waitWith = (remaining) => {
      const headers = { 'x-ratelimit-remaining': remaining, 'x-ratelimit-reset': Math.floor(Date.now() / 1000) + 3600 };
      const answer = (response) => response.writeHead(403, headers).end('{"message":"rate limit exceeded"}');
      return listComments('github', answer).catch((error) => error.retryAfterMs);
    };
    expect(await waitWith(0)).toBeGreaterThan(3_000_000);
    expect(await waitWith(4000)).toBe(60_000);
  });

  test('that redirects is not followed on GitLab', async () => {
    const answer = (response) => response.writeHead(301, { location: '/moved' }).end();
    await expect(listComments('gitlab', answer)).rejects.toMatchObject(failure('setup', 'moved'));
  });
});

describe("GitLab's quick actions", () => {
  test.each([
    ['Text\n/merge\n/label ~x', 'Text\n /merge\n /label ~x'],
    ['/approve', '\\/approve'],
    ['Text\r\n/MER\rGE\r\n', 'Text\n /MERGE\n'],
    ['```suggestion:-0+0\n/build\n```\n/close', '```suggestion:-0+0\n/build\n```\n /close'],
    ['```suggestion:-0+0\n`````\n/merge\n```', '```suggestion:-0+0\n`````\n /merge\n```'],
    ['/winnow review\n/usr/bin\n// note', '/winnow review\n/usr/bin\n// note'],
  ])('%j is sent as %j', (body, sent) => expect(disarmQuickActions(body)).toBe(sent));

  test('are run by no kind of comment', async () => {
    const double = await startGitlab();
    try {
      const host = await openHost(double.settings, double.repo);
      const pull = double.open({ files: { 'a.ts': 'a\n' } });
      const body = 'Text\n/merge';
      await host.addComment(pull.number, body);
      await host.editComment(pull.number, pull.comments()[0].id, body);
      await host.addInlineComments(pull.number, pull.head, [{ ...FIRST_LINE, body }]);
      expect([...pull.comments(), ...pull.threads()[0].comments]).toMatchObject(
        Array(2).fill({ body: 'Text\n /merge' }),
      );
    } finally {
      await double.close();
    }
  });
});

test("a workflow's token knows its own comments and threads, and sets a status", async () => {
  const double = await startGithub({ auth: 'actions' });
  try {
    const host = await openHost(double.settings, double.repo);
    const pull = double.open({ files: { 'a.ts': 'a\n' } });
    await host.addComment(pull.number, 'Text');
    pull.comment('Text');
    await host.addInlineComments(pull.number, pull.head, [{ ...FIRST_LINE, body: 'Text' }]);
    pull.reply(pull.threads()[0].id, 'Text');
    const ownThenCopy = [{ isOwn: true, author: { login: 'github-actions[bot]' } }, { isOwn: false }];
    expect(await host.comments(pull.number)).toMatchObject(ownThenCopy);
    expect(await host.threads(pull.number)).toMatchObject([{ comments: ownThenCopy }]);
    const status = { name: 'winnow/full', state: 'failure', title: 'Changes requested' };
    await host.setCheck(pull.head, { ...status, summary: 'Details' });
    expect(double.checks(pull.head)).toEqual([status]);
  } finally {
    await double.close();
  }
});

test("an App whose key is on one line checks a merge group's commit", async () => {
  const double = await startGithub();
  try {
    const key = double.settings.WINNOW_GITHUB_PRIVATE_KEY.replaceAll('\n', '\\n');
    const host = await openHost({ ...double.settings, WINNOW_GITHUB_PRIVATE_KEY: key }, double.repo);
    const { headers, body, commit } = double.open({ files: { 'a.ts': 'a\n' } }).mergeGroup();
    expect(githubWebhooks.read(new Headers(headers), JSON.parse(body))).toMatchObject({ number: 1, commit });
    const check = { name: 'winnow/full', state: 'success', title: 'Approved', summary: 'Details' };
    await host.setCheck(commit, check);
    expect(double.checks(commit)).toEqual([check]);
  } finally {
    await double.close();
  }
});

test("the stand-in GitHub fails a test whose request breaks GitHub's description", async () => {
  const status = (body) => () =>
    checkRequest('POST /repos/{owner}/{repo}/statuses/{sha}', { owner: 'a', repo: 'b', sha: 'c' }, body);
  expect(status({ state: 'failed' })).toThrow(/allowed values/);
  expect(status({ state: 'failure', name: 'winnow/full' })).toThrow(/additional properties/);
  expect(() => checkRequest('PUT /repos/{owner}/{repo}/statuses/{sha}', {}, {})).toThrow(/has no/);
  const double = await startGithub({ auth: 'token' });
  await fetch(`${double.settings.WINNOW_GITHUB_URL}/repos/acme/shop/issues/1/comments`, { method: 'POST', body: '{}' });
  await expect(double.close()).rejects.toThrow(/required property 'body'/);
});
