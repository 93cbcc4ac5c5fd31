// What a team does to a service, so that it holds every kind of record and blob.
import { setTimeout as sleep } from 'node:timers/promises';
import { isActive } from '../../../shared/core/review/transitions.ts';
import { WinnowClient } from '../../../shared/edges/client/client.ts';
import { PROMPT_VERSION } from '../../../shared/pipeline/reviewer/prompts.ts';
import { patchAdding } from '../../support/patches.ts';
import { until } from '../../support/until.ts';
import { ADMIN_KEY } from './stand-ins.ts';

const REPO = 'example.com/acme/shop';
/** Long enough for the steps that follow a review's end. */
const SETTLE_MS = 8000;

const patchOf = (files) => ({ kind: 'patch', patch: patchAdding(files) });

/** Returns what later versions must make of the data. It leaves one review running and two waiting. */
export async function playStory({ baseUrl, fetch }, { api, host, policy }) {
  const client = new WinnowClient({ baseUrl, fetch, token: ADMIN_KEY });
  const http = async (path, { headers, ...init } = {}) => {
    const allHeaders = { authorization: `Bearer ${ADMIN_KEY}`, 'content-type': 'application/json', ...headers };
    const response = await fetch(new Request(baseUrl + path, { ...init, headers: allHeaders }));
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  };
  const ended = async ({ id }) => {
    await until(async () => !isActive((await client.get(id, { wait: 5 })).state));
    return client.get(id);
  };
  const submit = (branch, files, options = {}) =>
    client.submit({ repo: REPO, branch, source: patchOf(files), requestedBy: 'agent', ...options });
  const review = async (...request) => ended(await submit(...request));

  await client.remember(REPO, { kind: 'principle', text: 'Errors name their cause', conviction: 0.8 });
  await client.remember(REPO, { kind: 'rule', pattern: 'console\\.log', message: 'Use the logger' });
  const [key, revokedKey] = [
    await client.createKey({ name: 'ci', role: 'read', repos: 'example.com/acme/*' }),
    await client.createKey({ name: 'retired' }),
  ];
  await client.revokeKey(revokedKey.id);

  const kept = { 'src/tax.ts': 'BUG(tax);\n', 'src/fée.ts': 'BUG(fee); // 手数料\nconsole.log(1);\n' };
  await review('cart', { ...kept, 'src/cart.ts': 'BUG(cart);\n' }, { description: 'Add a cart' });
  const rounds = await review('cart', { ...kept, 'src/cart.ts': 'mended();\n', 'package-lock.json': '{}\n' });
  const dismissed = rounds.result.issues.find(({ path }) => path === 'src/tax.ts');
  await client.changeIssue(rounds.id, dismissed.id, { status: 'dismissed', reason: 'The rate is fixed', by: 'owner' });

  const repeated = {
    headers: { 'idempotency-key': 'once' },
    body: JSON.stringify({ repo: REPO, branch: 'clean', type: 'security', source: patchOf({ 'a.ts': 'fine();\n' }) }),
  };
  const approved = await ended(await http('/v1/reviews', { method: 'POST', ...repeated }));
  await client.approve((await review('waived', { 'b.ts': 'BUG(b);\n' })).id, { reason: 'Shipping it', by: 'owner' });
  await client.reject((await review('unwanted', { 'c.ts': 'BUG(c);\n' })).id, { reason: 'Not wanted', by: 'owner' });
  await review('unread', { 'd.ts': 'unread();\n' }, { rulesOnly: true });
  await review('failed', { 'e.ts': 'UNAFFORDABLE();\n' });
  const hanging = async (...request) => {
    const calls = api.calls.length;
    const started = await submit(...request);
    await until(() => api.calls.length > calls);
    return started;
  };
  await hanging('dropped', { 'f.ts': 'HANG(1);\n' });
  await client.cancel((await hanging('dropped', { 'f.ts': 'HANG(2);\n' })).id, { reason: 'Too slow' });
  const deleted = await review('deleted', { 'g.ts': 'BUG(g);\n' });

  const pull = host.open({ files: { 'src/price.ts': 'BUG(price);\n', 'src/vat.ts': 'BUG(vat);\n' }, title: 'Prices' });
  const deliver = async ({ path, ...delivery }) => {
    await http(`/v1${path}`, { method: 'POST', ...delivery });
    await sleep(SETTLE_MS);
  };
  await deliver(pull.opened);
  await until(() => pull.threads().length === 2);
  await deliver(
    pull.reply(pull.threads().find(({ path }) => path === 'src/vat.ts').id, '/winnow dismiss It is exempt'),
  );

  const diff = await client.sendDiff({ repo: REPO, to: 'owner', source: patchOf({ 'h.ts': 'look();\n' }) });
  await client.delete(deleted.id);
  const { reviews } = await client.list({ limit: 100 });

  const elsewhere = { repo: 'example.com/acme/busy', requestedBy: 'nobody' };
  const again = await review('again', { 'i.ts': 'once();\n' }, elsewhere);
  const unfinished = [
    await hanging('running', { 'j.ts': 'HANG(3);\n' }, elsewhere),
    await submit('queued', { 'k.ts': 'queued();\n' }, elsewhere),
    await client.resubmit(again.id),
  ];
  await sleep(SETTLE_MS);

  const repos = [...new Set(reviews.map(({ repo }) => repo))];
  const paths = [
    ...reviews.flatMap(({ id }) => ['', '/iterations', '/diff'].map((part) => `/v1/reviews/${id}${part}`)),
    ...['issues', 'files', 'diff'].map((part) => `/v1/reviews/${rounds.id}/${part}?iteration=1`),
    ...repos.flatMap((repo) => [`/v1/reviews?repo=${repo}`, `/v1/memory?repo=${repo}`]),
    ...['', '/files'].map((part) => `/v1/diffs/${diff.id}${part}`),
    ...['agent', 'owner'].map((to) => `/v1/diffs?to=${to}`),
    '/v1/reviews?state=approved',
    '/v1/keys',
    '/v1/usage',
  ];
  return {
    recordedAt: Date.now(),
    promptVersion: PROMPT_VERSION,
    policy,
    tokens: { admin: ADMIN_KEY, valid: key.token, revoked: revokedKey.token },
    rounds: { id: rounds.id, repo: REPO, model: rounds.result.model, dismissedIssue: dismissed.id },
    repeated: { request: repeated, id: approved.id },
    deleted: deleted.id,
    unfinished: Object.fromEntries(
      await Promise.all(unfinished.map(async ({ id }) => [id, (await client.get(id)).state])),
    ),
    answers: Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await http(path)]))),
  };
}
