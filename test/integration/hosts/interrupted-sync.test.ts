// A sync that stops between a write and what should follow it is tried again.
import { expect, test } from '@jest/globals';
import { startGithub } from '../../support/github/server.ts';
import { until } from '../../support/until.ts';
import { botComments, ONE_BUG, openService } from './lives-support.ts';

/** `lose` makes the next write that `matches` fail, after it `lands` or not, and once `before` has resolved. */
async function openLosing() {
  let loss;
  const adapt = (services) => ({
    ...services,
    table: {
      ...services.table,
      async put(row, version) {
        const lost = loss?.matches(row) ? loss : undefined;
        if (lost) loss = undefined;
        if (!lost || lost.lands) {
          const isWritten = await services.table.put(row, version);
          if (!lost) return isWritten;
        }
        await lost.before?.();
        throw new Error('The connection timed out');
      },
    },
  });
  const service = await openService(startGithub, { adapt });
  const lose = (next) => {
    loss = next;
  };
  return { ...service, lose };
}

test('an iteration that was recorded but not started is started', async () => {
  const { host, deliver, current, checkOn, lose } = await openLosing();
  const pull = host.open({ files: ONE_BUG });
  lose({ matches: ({ sk }) => sk === 'review', lands: true });
  await deliver(pull.opened);
  expect(await current()).toMatchObject({ state: 'changes_requested', iteration: 1 });
  expect(checkOn(pull.head).state).toBe('failure');
});

test('`/winnow review` starts one iteration, even if that has ended before the second attempt', async () => {
  const { host, deliver, current, lose } = await openLosing();
  const pull = host.open({ files: ONE_BUG });
  await deliver(pull.opened);
  lose({ matches: ({ sk }) => sk === 'outcome', before: () => until(async () => (await current()).result !== null) });
  await deliver(pull.comment('/winnow review'));
  expect((await current()).iteration).toBe(2);
});

test('a command that has had its effect is not refused by the second attempt', async () => {
  const { host, deliver, current, lose } = await openLosing();
  const pull = host.open({ files: ONE_BUG });
  await deliver(pull.opened);
  lose({ matches: ({ sk }) => sk === 'outcome' });
  await deliver(pull.comment('/winnow cancel'));
  expect([(await current()).state, botComments(pull).length]).toEqual(['cancelled', 1]);
});
