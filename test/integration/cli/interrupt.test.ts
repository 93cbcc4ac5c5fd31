import { spawnCli } from '../../support/cli.ts';
import { startMessagesApi } from '../../support/messages-api/server.ts';
import { patchAdding, winnowIn } from '../../support/winnow-in.ts';

/** Starts a review whose model never answers, and returns once it has been called. */
async function withStuckReview(check) {
  let onCall: (value?: unknown) => void;
  const called = new Promise((resolve) => {
    onCall = resolve;
  });
  const api = await startMessagesApi({
    answer: () => {
      onCall();
      return { fault: 'hang' };
    },
  });
  const winnow = winnowIn(undefined, api.env);
  const running = spawnCli(['review', '--patch', '-', '--pr', '1'], { ...winnow.options, input: patchAdding('a.py') });
  try {
    await Promise.race([called, running.done]);
    await check({ ...winnow, ...running });
  } finally {
    running.child.kill('SIGKILL');
    await api.close();
  }
}

test.each(['SIGINT', 'SIGTERM'])('%s cancels the review and exits 2', (signal) =>
  withStuckReview(async ({ child, done, json }) => {
    child.kill(signal);
    expect(await done).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('was cancelled') });
    expect((await json('review list')).reviews).toMatchObject([
      { state: 'cancelled', error: null, decision: { action: 'cancel' } },
    ]);
  }),
);

test('a review that is asked for again says that it was superseded', () =>
  withStuckReview(async ({ done, run }) => {
    expect((await run('review --patch - --pr 1 --rules-only', patchAdding('b.py'))).status).toBe(3);
    expect(await done).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('superseded') });
  }));
