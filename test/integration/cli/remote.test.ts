import { readdirSync } from 'node:fs';
import { startMessagesApi } from '../../support/messages-api/server.ts';
import { createBranch } from '../../support/repository.ts';
import { scripted } from '../../support/scripted-model.ts';
import { startScriptedServer, startServe } from '../../support/serve.ts';
import { patchAdding, pathsOf, winnowIn } from '../../support/winnow-in.ts';

const toolCalls = [
  { name: 'read', input: { path: 'untouched.ts' } },
  { name: 'read', input: { path: 'a.ts', side: 'old' } },
];
let api;
let server;
beforeAll(async () => {
  api = await startMessagesApi({
    answer: scripted({ confirm: ({ turn }) => (turn === 1 ? { toolCalls } : undefined) }),
  });
  server = await startServe(api.env);
});
afterAll(async () => {
  await server.stop();
  await api.close();
});

function checkoutOf(name, head) {
  const repository = createBranch({ 'a.ts': 'before();\n', 'untouched.ts': 'onlyInTheArchive();\n' }, head);
  repository.git('remote', 'add', 'origin', `https://example.com/acme/${name}.git`);
  return repository;
}

test("the server's reviewer reads the uploaded archive, under the default ceiling, and the client stores nothing", async () => {
  const { json, home } = winnowIn(checkoutOf('shop', { 'a.ts': 'BUG();\n' }).dir, server.env);
  const review = await json('review --max-cost 50');

  expect(review).toMatchObject({ status: 1, result: { issues: [{ path: 'a.ts' }], usage: { capCents: 500 } } });
  expect(api.calls.flatMap(({ toolResults }) => toolResults)).toMatchObject([
    { text: expect.stringContaining('onlyInTheArchive') },
    { text: expect.stringContaining('before') },
  ]);
  const { repositories } = await json('usage');
  expect(repositories).toMatchObject([{ repo: 'example.com/acme/shop' }]);
  expect(repositories[0].monthCents).toBeCloseTo(api.billedCents());
  expect(readdirSync(home)).toEqual([]);
});

test('resubmit reads the checkout that the user is in or names, never the folder that the server names', async () => {
  const first = checkoutOf('site', { 'first.ts': 'x();\n' });
  const { id } = await winnowIn(first.dir, server.env).json('review --rules-only');
  first.commit({ 'private.ts': 'x();\n' });
  const elsewhere = winnowIn(checkoutOf('other', { 'other.ts': 'x();\n' }).dir, server.env);

  const stored = await elsewhere.json(`review resubmit ${id}`);
  expect(pathsOf(stored.result)).toEqual(['first.ts']);
  expect(stored.stderr).toContain('is not a checkout of example.com/acme/site');

  const second = checkoutOf('site', { 'second.ts': 'x();\n' });
  expect(pathsOf((await elsewhere.json(`review resubmit ${id} --repo ${second.dir}`)).result)).toEqual(['second.ts']);
});

test('resubmit does not read a commit that the server names', async () => {
  const repository = checkoutOf('tools', { 'first.ts': 'x();\n' });
  const { json } = winnowIn(repository.dir, server.env);
  const { id } = await json('review --rules-only --commit feature');
  repository.commit({ 'private.ts': 'x();\n' });
  expect(pathsOf((await json(`review resubmit ${id}`)).result)).toEqual(['first.ts']);
});

test('a key works within its scope until it is revoked, and doctor says so', async () => {
  const admin = winnowIn(undefined, server.env);
  const token = (await admin.run('keys create ci --repos example.com/acme/*')).stdout.trim();
  const ci = winnowIn(checkoutOf('docs', {}).dir, { ...server.env, WINNOW_TOKEN: token });

  const [doctor, outside, { keys }] = await Promise.all([
    ci.run('doctor'),
    ci.run('review --patch - --remote-url https://example.com/else/where', patchAdding('a.py')),
    admin.json('keys list'),
  ]);
  expect(doctor).toMatchObject({ status: 0, stdout: expect.stringContaining('covers example.com/acme/docs') });
  expect(doctor.stdout).not.toContain(token);
  expect(outside).toMatchObject({ status: 2, stderr: expect.stringContaining('does not include') });
  expect(keys).toMatchObject([{ name: 'ci', role: 'submit', revokedAt: null }]);

  expect((await admin.run(`keys revoke ${keys[0].id}`)).stdout).toContain('is revoked');
  expect(await ci.run('review list')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('rejected the key in WINNOW_TOKEN'),
  });
});

test('a body of unknown length is taken, and its review can be deleted', async () => {
  const response = await fetch(`${server.url}/v1/reviews`, {
    method: 'POST',
    headers: { authorization: `Bearer ${server.env.WINNOW_TOKEN}`, 'content-type': 'application/json' },
    body: new Blob([
      JSON.stringify({ source: { kind: 'patch', patch: patchAdding('a.py') }, rulesOnly: true }),
    ]).stream(),
    duplex: 'half',
  });
  const { id } = await response.json();
  expect(await winnowIn(undefined, server.env).json(`review delete ${id}`)).toMatchObject({ status: 0, deleted: true });
});

test('with a server that has no model, all advice is to set the key there', async () => {
  const bare = await startServe();
  try {
    const { run, json } = winnowIn(undefined, bare.env);
    const { id, stderr } = await json('review --patch -', patchAdding('a.py'));
    expect(stderr).toContain('Set ANTHROPIC_API_KEY on the server');
    for (const line of [`review resubmit ${id}`, `review status ${id}`, `review status ${id} --format markdown`]) {
      const { stdout, stderr } = await run(line);
      const advice = (stdout + stderr).replaceAll('\\', '').match(/ANTHROPIC_API_KEY.{0,14}/g);
      expect(advice).toEqual(['ANTHROPIC_API_KEY on the server']);
    }
  } finally {
    await bare.stop();
  }
});

test('retries are announced once, on standard error', async () => {
  const flaky = await startScriptedServer((request, response, number) => {
    if (number === 1) request.socket.destroy();
    else if (number === 2) response.writeHead(503).end();
    else response.end('{"reviews":[],"cursor":null}');
  });
  const { json } = winnowIn(undefined, { WINNOW_URL: flaky.url, WINNOW_TOKEN: 'key' });
  expect(await json('review list').finally(flaky.close)).toMatchObject({
    status: 0,
    reviews: [],
    stderr: `Could not reach ${flaky.url}. Retrying...\n`,
  });
});
