import { expect, test } from '@jest/globals';
import { openHarness, REPO } from '../../support/harness.ts';
import { patchAdding } from '../../support/patches.ts';

const AUTH = patchAdding({ 'auth.ts': 'fine();\n' });
const GUARDED = { config: 'requireHuman: ["auth.ts"]', requestedBy: 'ana' };
const REQUEST = { repo: REPO, pr: 7, source: { kind: 'patch', patch: AUTH } };

async function openServer() {
  const harness = await openHarness({ serverKey: 'the-admin-key' });
  const key = async (role) => (await harness.http('POST', '/v1/keys', { body: { name: role, role } })).body.token;
  return { ...harness, key };
}

test('neither the key that sent a requireHuman file nor its requester can approve it', async () => {
  const { http, key, ended } = await openServer();
  const [author, rerunner, other] = [await key('maintain'), await key('maintain'), await key('maintain')];
  const { id } = await ended(
    (await http('POST', '/v1/reviews', { token: author, body: { ...REQUEST, ...GUARDED } })).body,
  );
  const approve = async (token, by?) => {
    const { status, body } = await http('POST', `/v1/reviews/${id}/approve`, { token, body: { reason: 'Fine', by } });
    return [status, body.code ?? body.state];
  };
  expect(await approve(author, 'bo')).toEqual([403, 'own_approval']);
  expect(await approve(other, 'Ana')).toEqual([403, 'own_approval']);
  await ended((await http('POST', `/v1/reviews/${id}/resubmit`, { token: rerunner, body: {} })).body);
  expect(await approve(author)).toEqual([403, 'own_approval']);
  expect(await approve(other, 'bo')).toEqual([200, 'approved']);
});

test('with no server, the one user can approve a requireHuman file', async () => {
  const { review, client } = await openHarness();
  const { id } = await review(AUTH, GUARDED);
  expect((await client.approve(id, { reason: 'Fine', by: 'ana' })).state).toBe('approved');
});

test('`approvedFiles` needs the maintain role', async () => {
  const { http, key } = await openServer();
  const body = { ...REQUEST, approvedFiles: [{ path: 'a', content: 'b', given: { by: 'c', reason: null, at: 'd' } }] };
  const status = async (path, role) => (await http('POST', path, { token: await key(role), body })).status;
  expect([await status('/v1/reviews', 'submit'), await status('/v1/quotes', 'submit')]).toEqual([403, 403]);
  expect(await status('/v1/reviews', 'maintain')).toBe(202);
});

test('a dismissal that names an older iteration is refused', async () => {
  const { review, client } = await openHarness();
  const flawed = patchAdding({ 'a.ts': 'BUG();\n' });
  await review(flawed);
  const { id, result } = await review(flawed);
  const dismiss = (iteration) => client.changeIssue(id, result.issues[0].id, { status: 'dismissed', iteration });
  await expect(dismiss(1)).rejects.toMatchObject({ code: 'stale_iteration' });
  expect((await dismiss(2)).state).toBe('approved');
});
