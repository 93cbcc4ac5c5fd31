import { expect, test } from '@jest/globals';
import { openHarness } from '../../support/harness.ts';
import { scripted } from '../../support/scripted-model.ts';
import { until } from '../../support/until.ts';
import { requestAdding, sourceAdding } from './requests.ts';

/** Each takes either side, and calls `ended` after each event. */
const SCENARIOS = {
  async 'approves a sound change'({ client, ended }) {
    const review = await ended(await client.submit(requestAdding({ 'a.ts': 'fine' })));
    expect(review).toMatchObject({ state: 'approved', result: { complete: true, filesReviewed: 1, issues: [] } });
  },

  async 'approves a change that needs no unit'({ client, ended }) {
    const review = await ended(
      await client.submit({ ...requestAdding({ 'out/a.txt': 'a' }), config: 'ignore: ["out/**"]' }),
    );
    expect(review).toMatchObject({ state: 'approved', result: { files: [{ disposition: 'generated' }] } });
  },

  async 'requests changes, which a person approves'({ client, ended }) {
    const review = await ended(await client.submit(requestAdding({ 'a.ts': 'fine\nBUG' })));
    expect(review).toMatchObject({ state: 'changes_requested', result: { issues: [{ path: 'a.ts', startLine: 2 }] } });
    const approved = await ended(await client.approve(review.id, { reason: 'Intended' }));
    expect(approved).toMatchObject({ state: 'approved', decision: { action: 'approve', reason: 'Intended' } });
  },

  async 'rejects, and approves a resubmission'({ client, ended }) {
    const { id } = await ended(await client.submit(requestAdding({ 'a.ts': 'BUG' })));
    expect((await ended(await client.reject(id, { reason: 'No' }))).state).toBe('rejected');
    const second = await ended(await client.resubmit(id, { source: sourceAdding({ 'a.ts': 'mended' }) }));
    expect(second).toMatchObject({ state: 'approved', iteration: 2 });
    expect((await client.iterations(id)).map(({ state }) => state).sort()).toEqual(['approved', 'rejected']);
  },

  async 'resubmits the same change without calling the model'({ client, ended, model }) {
    const { id } = await ended(await client.submit(requestAdding({ 'a.ts': 'BUG' })));
    const calls = model.calls.length;
    expect(await ended(await client.resubmit(id))).toMatchObject({ state: 'changes_requested', iteration: 2 });
    expect(model.calls).toHaveLength(calls);
  },

  async 'cancels during a call to the model'({ client, ended, model }) {
    const calls = model.calls.length;
    model.answer = () => ({ fault: 'hang' });
    const { id } = await client.submit(requestAdding({ 'a.ts': 'fine' }));
    await until(() => model.calls.length > calls);
    expect((await client.get(id)).state).toBe('under_review');
    const review = await ended(await client.cancel(id, { reason: 'Abandoned' }), { overlapping: true });
    expect(review).toMatchObject({ state: 'cancelled', error: null, result: null });
  },

  async 'does not approve what a crashing reviewer left unread'({ client, ended, crashReviewers }) {
    crashReviewers();
    const { state, result } = await ended(await client.submit(requestAdding({ 'a.ts': 'fine' })));
    expect([state, result.assessment]).toEqual(['changes_requested', 'needs_discussion']);
    expect(result.files).toMatchObject([{ disposition: 'unreviewed', reason: 'reviewer failed' }]);
  },

  async 'ends as cancelled, with the cause, when a step fails'({ client, ended }) {
    const request = requestAdding({});
    const patch = await client.upload(request.repo, Buffer.from('This is not a patch.\n'));
    const review = await ended(await client.submit({ ...request, source: { kind: 'upload', patch } }));
    expect(review).toMatchObject({ state: 'cancelled', error: { code: 'invalid_patch' } });
  },
};

/** Runs a scenario, and gives the states entered after each event. Those of overlapping executions have no order. */
async function statesOf(scenario, side) {
  const visits = [];
  async function ended({ id }, { overlapping = false } = {}) {
    const states = await side.statesEntered();
    visits.push(overlapping ? states.toSorted() : states);
    return side.client.get(id);
  }
  await scenario({ ...side, ended });
  return visits;
}

export function crashLambdaReviewers({ model, functions }) {
  model.answer = scripted({ read: async () => void (await functions.reviewUnit.crash()) });
}

function onMoto(cloud) {
  return {
    client: cloud.client,
    model: cloud.model,
    crashReviewers: () => crashLambdaReviewers(cloud),
    async statesEntered() {
      const executions = await cloud.machine.settled();
      expect(executions.filter(({ status }) => status !== 'SUCCEEDED')).toEqual([]);
      return executions.flatMap(({ states }) => states);
    },
  };
}

async function onInterpreter() {
  const { client, api, services, runtime, states } = await openHarness();
  return {
    client,
    model: api,
    crashReviewers() {
      services.model = () => Promise.reject(new Error('The process died.'));
    },
    statesEntered: () => runtime.idle().then(() => states.splice(0)),
  };
}

export function workflowSuite(cloud) {
  test.each(Object.entries(SCENARIOS))('%s', async (_, scenario) => {
    const visited = await statesOf(scenario, onMoto(cloud));
    expect(visited[0]).toContain('Prepare');
    expect(await statesOf(scenario, await onInterpreter())).toEqual(visited);
  });

  test('holds a second review until the only slot is free', async () => {
    const { client, model, machine, functions } = cloud;
    const looks = functions.admit.invocations.length;
    const calls = model.calls.length;
    model.answer = scripted({ read: () => until(() => functions.admit.invocations.length > looks + 1) });
    const first = await client.submit(requestAdding({ 'a.ts': 'first' }));
    await until(() => model.calls.length > calls);
    const second = await client.submit(requestAdding({ 'a.ts': 'second' }));

    const waited = (await machine.settled()).filter(({ states }) => states.includes('AwaitSlot'));
    expect(waited.map(({ name }) => name)).toEqual([`${second.id}-1`]);
    for (const { id } of [first, second]) expect((await client.get(id)).state).toBe('approved');
  });
}
