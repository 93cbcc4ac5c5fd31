import { modelEnvironment } from '../../bench/quality/model.ts';
import { plantedTrials } from '../../bench/quality/planted.ts';
import { readOutcome, review } from '../../bench/quality/review.ts';
import { select } from '../../bench/quality/trial.ts';
import { CLI_PATH } from '../support/cli.ts';
import { startMessagesApi } from '../support/messages-api/server.ts';
import { findsNothing } from '../support/scripted-model.ts';

let api;
beforeEach(async () => {
  api = await startMessagesApi({ answer: findsNothing });
});
afterEach(() => api.close());

test('refuses to measure the scripted double, or no model', async () => {
  await expect(modelEnvironment(api.env)).rejects.toThrow('scripted double');
  await expect(modelEnvironment({})).rejects.toThrow('Set ANTHROPIC_API_KEY');
});

test('passes on the variables of the model and no others', async () => {
  const model = { ANTHROPIC_API_KEY: 'dummy', WINNOW_PRICES: 'm=1/2' };
  expect(await modelEnvironment({ ...model, WINNOW_URL: api.url })).toEqual(model);
});

test('reviews a case with the built command, and tells the model neither its id nor its label', async () => {
  const [trial] = select(plantedTrials(), ['go-1']);
  const outcome = await review(trial, { winnow: CLI_PATH, flags: [], env: api.env });
  expect(outcome).toMatchObject({ issues: [], incomplete: null });
  expect(outcome.costCents).toBeGreaterThan(0);
  const sent = JSON.stringify(api.calls.map(({ body }) => body));
  expect(sent).toContain(trial.labels[0].places[0].path);
  for (const hint of [trial.id, trial.labels[0].note]) expect(sent).not.toContain(hint);
});

test('a command that prints no review is incomplete, at an unknown cost', () => {
  expect(readOutcome('', 'Starting\nNo such commit\n')).toMatchObject({
    incomplete: 'No such commit',
    costCents: null,
  });
});
