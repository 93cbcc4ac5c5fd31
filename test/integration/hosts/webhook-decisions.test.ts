// What a delivery and a person's comment cover, on a server.
import { describe, expect, test } from '@jest/globals';
import { startGithub } from '../../support/github/server.ts';
import { scripted } from '../../support/scripted-model.ts';
import { until } from '../../support/until.ts';
import { botComments, HOSTS, nextSecond, ONE_BUG, openService } from './lives-support.ts';

const query = (sql) => ({ 'db.ts': `function find() {\n  const sql = ${sql};\n  BUG(sql);\n}\n` });

describe.each(HOSTS)('on %s', (_, start) => {
  async function openStack() {
    const service = await openService(start);
    const parent = service.host.open({ files: { 'parent.ts': 'fine();\n' } });
    const pull = service.host.open({ files: ONE_BUG, base: parent.branch });
    await service.deliver(pull.opened);
    await nextSecond();
    return { ...service, parent, pull, check: () => service.checkOn(pull.head).state };
  }

  test.each([
    ['changed', ({ pull }) => pull.retarget('main')],
    ['rewritten by its own pull request', ({ parent }) => parent.forcePush({ 'parent.ts': 'other();\n' })],
    ['rewritten by a push', ({ host, parent }) => host.moveBranch(parent.branch, host.repository.commit())],
  ])('an approval outlasts new commits on the base, and ends when the base is %s', async (_, change) => {
    const stack = await openStack();
    const { deliver, parent, pull, check, faults } = stack;
    await deliver(pull.comment('/winnow approve Known'));
    await deliver(parent.push({ 'more.ts': 'more();\n' }), pull.opened);
    expect(check()).toBe('success');
    await deliver(change(stack));
    expect([check(), faults]).toEqual(['failure', []]);
  });

  test('an approval of a diff that changed unannounced is refused', async () => {
    const { deliver, parent, pull, check, current } = await openStack();
    parent.forcePush({ 'parent.ts': 'other();\n' });
    await deliver(pull.comment('/winnow approve Known'));
    expect([check(), (await current()).iteration]).toEqual(['failure', 2]);
    expect(botComments(pull).at(-1).body).toContain('approve again');
  });

  test('a head that the API does not show yet is looked for again, but not for ever', async () => {
    const { host, deliver, checkOn, states } = await openService(start);
    const pull = host.open({ files: { 'a.ts': 'fine();\n' } });
    await deliver(pull.opened);
    const pushed = pull.push(ONE_BUG);
    pull.lag(4);
    await deliver(pushed);
    expect(checkOn(pull.head).state).toBe('failure');
    states.length = 0;
    await deliver(pull.opened);
    expect(states.filter((state) => state === 'AwaitHead')).toHaveLength(5);
  });

  test('a late dismissal does not cover newer code, and a new one does', async () => {
    const { host, deliver, checkOn } = await openService(start);
    const pull = host.open({ files: query("'SELECT 1'") });
    await deliver(pull.opened);
    const late = pull.reply(pull.threads()[0].id, '/winnow dismiss A constant');
    await deliver(pull.push(query('request.sql')));
    await deliver(late);
    expect(checkOn(pull.head).state).toBe('failure');
    expect(botComments(pull).at(-1).body).toContain('dismiss it again');
    await deliver(pull.reply(pull.threads().at(-1).id, '/winnow dismiss Checked by the caller'));
    expect(checkOn(pull.head).state).toBe('success');
  });
});

describe('on any host', () => {
  test.each([
    ['', 'failure'],
    ['selfApproval: true', 'success'],
  ])("with requireHuman and %j, the author's approval leaves a %s", async (setting, state) => {
    const files = { '.winnow.yml': `requireHuman: ["auth.ts"]\n${setting}\n` };
    const { host, deliver, checkOn } = await openService(() => startGithub({ files }));
    const pull = host.open({ files: { 'auth.ts': 'fine();\n' } });
    await deliver(pull.opened);
    await nextSecond();
    await deliver(pull.comment('/winnow approve Mine'));
    expect(checkOn(pull.head).state).toBe(state);
    expect(botComments(pull).at(-1).body.includes('You opened this')).toBe(state === 'failure');
    await deliver(pull.comment('/winnow approve Read it', 'colleague'));
    expect(checkOn(pull.head).state).toBe('success');
  });

  test("a withdrawn issue's thread is resolved, and it is not called fixed", async () => {
    const files = { '.winnow.yml': 'rules: [{ pattern: debugger, message: Left over, severity: high }]\n' };
    const { host, deliver } = await openService(() => startGithub({ files }));
    const pull = host.open({ files: { 'a.ts': 'debugger;\n' } });
    await deliver(pull.opened);
    host.repository.commit({ '.winnow.yml': null });
    await deliver(pull.push({ 'b.ts': 'fine();\n' }));
    expect(pull.threads()).toMatchObject([{ isResolved: true }]);
    expect(botComments(pull)[0].body).toMatch(/0 fixed.*withdrawn/is);
  });

  test('an approved review of some paths passes no check, in a merge queue either', async () => {
    const { host, deliver, client, ended, current, checkOn } = await openService(startGithub);
    const pull = host.open({ files: { ...ONE_BUG, 'b.ts': 'fine();\n' } });
    await deliver(pull.opened);
    const { id } = await ended(await client.resubmit((await current()).id, { paths: ['b.ts'] }));
    await ended(await client.approve(id, { reason: 'Enough' }));
    const group = pull.mergeGroup();
    await deliver(group);
    expect([checkOn(pull.head).state, checkOn(group.commit).state]).toEqual(['failure', 'failure']);
  });

  test('a review that is running when its base is rewritten starts again', async () => {
    const { host, send, deliver, api, current } = await openService(startGithub, {
      answer: scripted({ read: () => ({ fault: 'hang' }) }),
    });
    const parent = host.open({ files: { 'parent.ts': 'BUG(parent);\n' } });
    await send(host.open({ files: { 'a.ts': 'fine();\n' }, base: parent.branch }).opened);
    await until(() => api.calls.length > 0);
    api.answer = scripted();
    await deliver(host.moveBranch(parent.branch, host.repository.commit()));
    expect(await current()).toMatchObject({ iteration: 2, state: 'changes_requested' });
  });

  test('a cancellation through the API outlasts a redelivery', async () => {
    const { host, deliver, client, current } = await openService(startGithub);
    const pull = host.open({ files: ONE_BUG });
    await deliver(pull.opened);
    await client.cancel((await current()).id);
    await deliver(pull.opened);
    expect(await current()).toMatchObject({ state: 'cancelled', iteration: 1 });
  });
});
