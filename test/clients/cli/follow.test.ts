import { jest } from '@jest/globals';
import { cancelFollowed, follow } from '../../../clients/service/follow.ts';
import { review } from '../../shared/service/report/fixtures.ts';

const running = review(null, { state: 'under_review' });
const silent = { pollSeconds: 1, update() {}, stop() {} };
const answering = (...reviews) => ({ get: async () => reviews.shift(), cancel: jest.fn() });

test('follows until the iteration ends', async () => {
  const ended = await follow(answering(running, running, review()), running, new AbortController().signal, silent);
  expect(ended.state).toBe('changes_requested');
});

test("never reports a later iteration's verdict as its own", async () => {
  const client = answering(review({}, { state: 'approved', iteration: 2 }));
  await expect(follow(client, running, new AbortController().signal, silent)).rejects.toThrow(
    'superseded by iteration 2',
  );
});

test('an interrupt does not wait for the long poll', async () => {
  const controller = new AbortController();
  const followed = follow({ get: () => new Promise(() => {}) }, running, controller.signal, silent);
  controller.abort();
  expect(await followed).toBe(running);
});

test('an interrupt cancels neither a finished iteration nor a later one', async () => {
  const client = answering(review(), { ...running, iteration: 2 });
  expect((await cancelFollowed(client, running)).state).toBe('changes_requested');
  await expect(cancelFollowed(client, running)).rejects.toThrow('superseded');
  expect(client.cancel).not.toHaveBeenCalled();
});
