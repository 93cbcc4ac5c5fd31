import { describe, expect, test } from '@jest/globals';
import { HOSTS, ONE_BUG, openService } from './lives-support.ts';

describe.each(HOSTS)("%s's webhook", (name, start) => {
  const secretName = `WINNOW_${name.toUpperCase()}_WEBHOOK_SECRET`;

  test.each([
    ['another secret', 'another-secret'],
    ['no secret', ''],
  ])('gets 401 from a service with %s, and starts nothing', async (_, secret) => {
    const { host, deliver, states } = await openService(start, { env: { [secretName]: secret }, serverKey: 'key' });
    const [answer] = await deliver(host.open({ files: ONE_BUG }).opened);
    expect(answer).toMatchObject({ status: 401, body: { detail: expect.stringContaining(secretName) } });
    expect([states, host.requests]).toEqual([[], []]);
  });

  test('needs no key, is bounded, and is told why it is ignored', async () => {
    const { host, deliver, states, reviews, faults } = await openService(start, {
      env: { WINNOW_ALLOWED_REMOTES: 'https://git.example.com/acme' },
      serverKey: 'key',
    });
    const pull = host.open({ files: ONE_BUG });
    expect(await deliver(pull.comment('Nice work'), { ...pull.opened, body: ' '.repeat(5 * 2 ** 20) })).toMatchObject([
      { status: 200, body: { ignored: expect.any(String) } },
      { status: 413 },
    ]);
    expect(states).toEqual([]);

    // The repository is not on the allow-list.
    expect(await deliver(pull.opened)).toMatchObject([{ status: 202 }]);
    expect([await reviews(), host.requests.filter(({ write }) => write), faults]).toEqual([[], [], []]);
  });
});
