// The built command in its own process, with the double of the Messages API as the model.
import { afterEach, expect, test } from '@jest/globals';
import { runCli, spawnCli } from '../../support/cli.ts';
import { APART } from '../../support/harness.ts';
import { startMessagesApi } from '../../support/messages-api/server.ts';
import { manyFiles } from '../../support/patches.ts';
import { createBranch } from '../../support/repository.ts';
import { scratchDir } from '../../support/scratch.ts';
import { ANSWERS, passOf, scripted, shownPaths } from '../../support/scripted-model.ts';
import { until } from '../../support/until.ts';

let api;
afterEach(() => api.close());

async function setUp(repository, answer) {
  api = await startMessagesApi({ answer });
  const options = { cwd: repository.dir, env: { ...api.env, ...APART, WINNOW_HOME: scratchDir() } };
  const winnow = (...args) => runCli(['review', ...args], options);
  const json = async (...args) => {
    const { status, stdout } = await winnow(...args, '--format', 'json');
    return { status, ...JSON.parse(stdout) };
  };
  return { options, winnow, json };
}

test('a finding goes through a tool call, confirmation and storage to status 1, and its fix to approved', async () => {
  const cart = (line) => `import { rate } from './tax.ts';\n\nexport function total(net) {\n${line}\n}\n`;
  const repository = createBranch(
    { 'tax.ts': 'export const rate = 20; // percent\n', 'cart.ts': cart('  return net;') },
    { 'cart.ts': cart('  return net * rate; // BUG') },
  );
  const confirm = (call) => {
    if (call.turn === 1) return { toolCalls: [{ name: 'read', input: { path: 'tax.ts' } }] };
    // The line is off by two, which the evidence check puts right.
    return ANSWERS.confirm(call, {
      line: 2,
      title: 'Rate is a percentage',
      body: `tax.ts says: ${call.toolResults[0].text}`,
    });
  };
  const { winnow, json } = await setUp(repository, scripted({ confirm }));

  const first = await json();
  expect(first).toMatchObject({
    status: 1,
    state: 'changes_requested',
    result: { assessment: 'request_changes', summary: 'A small change.' },
  });
  expect(first.result.issues).toMatchObject([
    { path: 'cart.ts', startLine: 4, body: expect.stringContaining('rate = 20; // percent') },
  ]);
  expect(api.calls.map(passOf)).toEqual(['read', 'confirm', 'confirm']);
  expect(first.result.usage.costCents).toBeCloseTo(api.billedCents(), 2);
  expect((await winnow('issues', first.id)).stdout).toMatch(/Rate is a percentage[\s\S]*cart\.ts:4/);

  repository.commit({ 'cart.ts': cart('  return net * (1 + rate / 100);') });
  expect(await json('resubmit', first.id)).toMatchObject({ status: 0, id: first.id, state: 'approved', iteration: 2 });
  expect((await json('status', first.id)).iterations.map(({ state }) => state)).toEqual([
    'changes_requested',
    'approved',
  ]);
  expect(api.rejected).toEqual([]);
});

const SIX_UNITS = manyFiles(6, 3, (index) => `auth/f${index}.ts`);
const hangsOnFourth = scripted({ read: (call) => (call.number === 4 ? { fault: 'hang' } : undefined) });

test('after kill -9, status says so and resubmit pays only for the unfinished units', async () => {
  const { options, winnow, json } = await setUp(createBranch({ a: 'a' }, SIX_UNITS), hangsOnFourth);
  const { child, done } = spawnCli(['review', '--parallel', '1'], options);
  await until(() => api.calls.length === 4);
  const [{ id, state }] = (await json('list')).reviews;
  expect(state).toBe('under_review');
  child.kill('SIGKILL');
  await done;

  const status = await winnow('status', id);
  expect([status.status, status.stdout + status.stderr]).toEqual([2, expect.stringContaining('interrupted')]);
  const stored = await json('status', id);
  expect(stored).toMatchObject({ state: 'cancelled', error: { code: 'interrupted' } });
  expect(stored.iterations[0].usage.costCents).toBeGreaterThanOrEqual(api.billedCents());

  expect(await json('resubmit', id)).toMatchObject({ status: 0, state: 'approved', result: { filesReviewed: 6 } });
  expect(api.calls.slice(4).flatMap(shownPaths)).toEqual(['auth/f3.ts', 'auth/f4.ts', 'auth/f5.ts']);
});

test('Ctrl-C cancels the review', async () => {
  const { options, json } = await setUp(createBranch({ a: 'a' }, SIX_UNITS), hangsOnFourth);
  const { child, done } = spawnCli(['review', '--parallel', '1'], options);
  await until(() => api.calls.length === 4);
  child.kill('SIGINT');
  expect((await done).status).toBe(2);
  expect((await json('list')).reviews).toMatchObject([{ state: 'cancelled', decision: { action: 'cancel' } }]);
  expect(api.calls).toHaveLength(4);
});

test('several processes share one data folder, and a review outlives the command that did not wait', async () => {
  const { json } = await setUp(createBranch({ a: 'a' }, SIX_UNITS), scripted());
  const started = await Promise.all([1, 2, 3].map((pr) => json('--no-wait', '--pr', String(pr))));
  const ended = await Promise.all(started.map(({ id }) => json('status', id, '--wait')));
  expect(ended.map(({ status, state, pr }) => [status, state, pr])).toEqual([1, 2, 3].map((pr) => [0, 'approved', pr]));
});

test('a rejected key gives one message and status 2', async () => {
  const { options } = await setUp(createBranch({ a: 'a' }, SIX_UNITS), scripted());
  const { status, stdout, stderr } = await runCli(['review'], {
    ...options,
    env: { ...options.env, ANTHROPIC_API_KEY: 'stale-key' },
  });
  expect(status).toBe(2);
  expect((stdout + stderr).match(/ANTHROPIC_API_KEY/g)).toHaveLength(1);
  expect(stdout + stderr).not.toMatch(/stale-key|\n\s+at /);
});

test('a refused key ends in status 2, and the way to the checks that it names works', async () => {
  const { winnow, options } = await setUp(
    createBranch({ 'a.py': 'x = 1\n' }, { 'a.py': '<<<<<<< HEAD\n' }),
    scripted(),
  );
  options.env.ANTHROPIC_API_KEY = 'refused';
  expect(await winnow()).toMatchObject({ status: 2, stderr: expect.stringContaining('add --rules-only') });
  expect(await winnow('--rules-only')).toMatchObject({ status: 1, stdout: expect.stringContaining('merge conflict') });
});
