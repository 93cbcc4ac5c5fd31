import { readdirSync } from 'node:fs';
import { spawnCli } from '../../support/cli.ts';
import { createRepository } from '../../support/repository.ts';
import { until } from '../../support/until.ts';
import { useAgents } from './agent.ts';

const rig = useAgents();

function flawedChange() {
  const repository = createRepository({ 'a.py': 'x = 1\n' });
  repository.write({ 'a.py': 'x = BUG\n' });
  return repository.dir;
}

const latestState = async ({ winnow }) => (await winnow('review', 'list')).reviews[0].state;

test("with every default, a slow review gives progress and then its id within the client's limit", async () => {
  const release = rig.holdAnswers();
  const { call } = await rig.connect(flawedChange());
  const notices = [];
  const running = await call('review_code_changes', {}, { onprogress: (notice) => notices.push(notice) });
  expect(running).toMatchObject({ status: 'running', overall_assessment: null, complete: false });
  expect(notices.map(({ progress }) => progress)).toEqual(notices.map((_, index) => index + 1));
  expect(notices.at(-1).message).toMatch(/^Reviewing · 0 of 1 file/);

  release();
  expect(await call('get_review', { review_id: running.review_id })).toMatchObject({
    status: 'finished',
    blocking_issues: [{ path: 'a.py' }],
  });
}, 120_000);

test('a review whose id was given outlasts the server, and the next one collects it', async () => {
  const release = rig.holdAnswers();
  const dir = flawedChange();
  const first = await rig.connect(dir, { args: ['--wait', '1'] });
  const { review_id } = await first.call('review_code_changes');
  // Each call gives up on a poll, which must not then find its storage closed.
  for (let calls = 0; calls < 3; calls++) await first.call('get_review', { review_id });
  await first.client.close();
  expect(readdirSync(first.env.WINNOW_HOME)).not.toContain('faults.log');
  release();
  const second = await rig.connect(dir, { env: first.env });
  expect((await second.call('get_review', { review_id })).overall_assessment).toBe('request_changes');
});

test('cancelling the call cancels the review, which then reads as an error', async () => {
  rig.holdAnswers();
  const agent = await rig.connect(flawedChange());
  const cancel = new AbortController();
  const calling = agent.call('review_code_changes', {}, { signal: cancel.signal });
  await until(() => rig.model.calls.length > 0);
  cancel.abort('No longer wanted');
  await expect(calling).rejects.toThrow('No longer wanted');
  const [{ id }] = (await agent.winnow('review', 'list')).reviews;
  expect(await agent.call('get_review', { review_id: id })).toMatchObject({
    isError: true,
    text: expect.stringContaining('was cancelled, so the change has not passed'),
  });
});

test('cancelling get_review cancels a review only for the agent that began it', async () => {
  rig.holdAnswers();
  const dir = flawedChange();
  const owner = await rig.connect(dir, { args: ['--wait', '3'] });
  const { review_id } = await owner.call('review_code_changes');
  const giveUp = async ({ call, client }) => {
    const cancel = new AbortController();
    const options = { signal: cancel.signal, onprogress: () => cancel.abort('Enough') };
    await expect(call('get_review', { review_id }, options)).rejects.toThrow('Enough');
    // A notice may cross the cancellation.
    client.onerror = undefined;
  };
  const onlooker = await rig.connect(dir, { env: owner.env });
  await giveUp(onlooker);
  await onlooker.client.close();
  expect(await latestState(owner)).not.toBe('cancelled');
  await giveUp(owner);
  await until(async () => (await latestState(owner)) === 'cancelled');
});

test('a client that goes away in the middle of a call cancels its review', async () => {
  rig.holdAnswers();
  const agent = await rig.connect(flawedChange());
  const calling = agent.call('review_code_changes').catch((error) => error.message);
  await until(() => rig.model.calls.length > 0);
  await agent.client.close();
  expect(await calling).toMatch(/closed/i);
  expect(await latestState(agent)).toBe('cancelled');
});

test('it ends quietly with its input, even after nonsense', async () => {
  expect(await spawnCli(['mcp'], { input: 'not json\n' }).done).toMatchObject({ status: 0, stdout: '' });
});
