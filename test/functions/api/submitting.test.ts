import { describe, expect, test } from '@jest/globals';
import { startGitServer } from '../../support/git-server.ts';
import { openHarness, REPO } from '../../support/harness.ts';
import { manyFiles, patchAdding } from '../../support/patches.ts';
import { createBranch } from '../../support/repository.ts';
import { scripted } from '../../support/scripted-model.ts';

const FLAWED = patchAdding({ 'a.ts': 'BUG' });
const source = { kind: 'patch', patch: FLAWED };
const DIFF = { 'content-type': 'text/x-diff' };

describe('a raw patch', () => {
  test('takes its options from the query, and a long poll returns the verdict', async () => {
    const { http } = await openHarness({ latencyMs: 30 });
    const body = Buffer.from(`\uFEFF${FLAWED}`, 'utf16le');
    const accepted = await http('POST', '/v1/reviews?repo=shop&pr=7&maxCost=0.5&suggestions=false&branch=12', {
      body,
      headers: DIFF,
    });
    expect(accepted).toMatchObject({ status: 202, body: { repo: 'shop', pr: 7, branch: '12', result: null } });
    const ended = await http('GET', `${accepted.headers.get('location')}?wait=25`);
    expect(ended.body).toMatchObject({ state: 'changes_requested', result: { usage: { capCents: 50 } } });
  });

  test.each([
    ['an unknown option', '?maxcost=1', FLAWED, DIFF, 400],
    ['a cap that is no number', '?maxCost=much', FLAWED, DIFF, 400],
    ['text that is no patch', '', 'hello', DIFF, 422],
    ["curl's default type", '', FLAWED, { 'content-type': 'application/x-www-form-urlencoded' }, 415],
    ['too many bytes', '', FLAWED, { ...DIFF, 'content-length': String(2 ** 28) }, 413],
  ])('with %s is refused', async (_, query, body, headers, status) => {
    const { http, client } = await openHarness();
    expect(await http('POST', `/v1/reviews${query}`, { body, headers })).toMatchObject({ status, body: { status } });
    expect((await client.list()).reviews).toEqual([]);
  });
});

describe('Idempotency-Key', () => {
  const headers = { 'idempotency-key': 'build-17' };

  test('repeats, at once or later, make one iteration', async () => {
    const { http, ended } = await openHarness();
    const post = () => http('POST', '/v1/reviews', { body: { repo: REPO, pr: 1, source }, headers });
    const answers = [...(await Promise.all([post(), post(), post()])), await post()];
    expect(answers.map(({ status, body }) => [status, body.id])).toEqual(Array(4).fill([202, answers[0].body.id]));
    expect((await ended(answers[0].body)).iteration).toBe(1);
  });

  test('cannot be reused for another request, unless the first was refused', async () => {
    const { http } = await openHarness();
    const post = async (body) => (await http('POST', '/v1/reviews', { body, headers })).status;
    expect([
      await post({ source: { kind: 'patch', patch: 'no' } }),
      await post({ source }),
      await post({ source, pr: 2 }),
    ]).toEqual([422, 202, 409]);
  });
});

test('a git remote is fetched with its token, read by the tools, and fetched anew on resubmission', async () => {
  const repository = createBranch({ 'guard.ts': 'unchanged\n' }, { 'a.ts': 'BUG\n' });
  const git = await startGitServer({ repositories: { 'acme/shop.git': repository.dir }, token: 'git-token' });
  try {
    const toolCalls = [{ name: 'read', input: { path: 'guard.ts' } }];
    const { client, ended, callsTo, http } = await openHarness({
      answer: scripted({ confirm: (call) => (call.turn === 1 ? { toolCalls } : undefined) }),
      env: { WINNOW_ALLOWED_REMOTES: `${git.url}/acme`, WINNOW_GIT_TOKENS: `${new URL(git.url).host}=git-token` },
    });
    const remote = { kind: 'git', remote: `${git.url}/acme/shop.git`, base: 'main', head: 'feature' };
    const first = await ended(await client.submit({ source: remote }));
    expect(first).toMatchObject({
      state: 'changes_requested',
      repo: '127.0.0.1/acme/shop',
      branch: 'feature',
      headCommit: repository.git('rev-parse', 'HEAD').trim(),
    });
    expect(callsTo('confirm')[1].toolResults[0].text).toContain('unchanged');
    expect((await http('GET', `/v1/reviews/${first.id}/diff`)).body.files).toMatchObject([{ path: 'a.ts' }]);

    const headCommit = repository.commit({ 'a.ts': 'mended\n' });
    expect(await ended(await client.resubmit(first.id))).toMatchObject({ state: 'approved', headCommit });
    expect(await ended(await client.submit({ source: { ...remote, head: 'gone' } }))).toMatchObject({
      state: 'cancelled',
      error: { code: 'unknown_ref' },
    });

    const requests = git.requests.length;
    await expect(
      client.submit({ source: { ...remote, remote: `${git.url}/acme-evil/shop.git` } }),
    ).rejects.toMatchObject({ code: 'address_not_allowed' });
    expect(git.requests).toHaveLength(requests);
  } finally {
    await git.close();
  }
});

test('the diff is served masked, by iteration and by file', async () => {
  const { http, review } = await openHarness();
  const { id } = await review(patchAdding({ '.env': 'NAME=private-value', 'a.ts': 'one' }));
  await review(patchAdding({ 'b.ts': 'two' }));
  const lines = async (query) =>
    (await http('GET', `/v1/reviews/${id}/diff${query}`)).body.files.flatMap(({ hunks }) => hunks[0].lines);
  expect([await lines(''), await lines('?iteration=1&path=.env')]).toEqual([['+two'], ['+NAME=[masked secret]']]);
  expect((await http('GET', `/v1/reviews/${id}/diff?iteration=3`)).status).toBe(404);
});

test('a long list of issues is paged', async () => {
  const { http, review } = await openHarness();
  const config = "rules: [{ glob: '**', pattern: compute, severity: low, message: Avoid it }]";
  const { id } = await review(patchAdding(manyFiles(1100, 1)), { config, rulesOnly: true });
  const { issues, issuesCursor } = (await http('GET', `/v1/reviews/${id}`)).body.result;
  const rest = (await http('GET', `/v1/reviews/${id}/issues?cursor=${issuesCursor}`)).body;
  expect([issues.length, rest.issues.length, rest.cursor]).toEqual([1000, 100, null]);
});

test("a secret in a decision's reason, or in an earlier issue's fix, rule or dismissal, is not shown again", async () => {
  const secret = `ghp_${'aB3dE6gH9'.repeat(4)}`;
  const { client, review } = await openHarness();
  const [issue] = (await review(FLAWED)).result.issues;
  const earlier = {
    ...issue,
    fix: { startLine: 1, endLine: 1, replacement: secret },
    cites: { text: secret, source: 'memory', principleId: null },
    dismissal: { reason: secret, by: null, at: '' },
  };
  for (const action of ['approve', 'reject', 'cancel']) {
    const { id } = await review(FLAWED, { branch: action, earlierIssues: [earlier] });
    const decided = await client[action](id, { reason: `Revoked ${secret}` });
    expect(decided.decision.reason).toBe('Revoked [masked secret]');
    expect(JSON.stringify(decided)).not.toContain(secret);
  }
});
