import { readEnvironment } from '../../../../../local/runtime/environment.ts';
import { createAnthropicModel } from '../../../../../shared/edges/adapters/anthropic/anthropic-model.ts';
import { serveJson } from './support.ts';

const request = {
  model: 'small',
  system: 'Review.',
  turns: [{ role: 'user', text: 'A diff.' }],
  outputSchema: { type: 'object', required: ['files'], properties: { files: { items: { required: ['path'] } } } },
  effort: 'low',
  maxTokens: 100,
};
const saying = (text, stop_reason = 'end_turn') => ({ body: { content: [{ type: 'text', text }], stop_reason } });

async function connect(answer) {
  const { url, calls } = await serveJson(answer);
  const model = createAnthropicModel(readEnvironment({ ANTHROPIC_BASE_URL: url, WINNOW_PRICES: 'small=0/0' }).model);
  return { calls, send: () => model.send(request, { signal: new AbortController().signal }) };
}

test.each([{ ANTHROPIC_BASE_URL: 'http://127.0.0.1:1' }, { WINNOW_PRICES: 'small=0/0' }])(
  '%j alone is no model',
  (env) => {
    expect(readEnvironment(env).model).toBeUndefined();
  },
);

test('a server that ignores the schema sees it in the prompt, and its prose changes no later request', async () => {
  const { calls, send } = await connect(() => saying('Looks fine.'));

  await send();
  await send();

  expect(calls[0].system[0].text).toContain('"required":["files"]');
  expect(calls[1]).toEqual(calls[0]);
});

const rejection = (message) => ({ status: 400, body: { type: 'error', error: { message } } });

test.each([
  ['format', 'output_config.format: Extra inputs are not permitted', 'effort'],
  ['effort', 'This model does not support the effort parameter.', 'format'],
])('a refused %s is left out from then on, and nothing else changes', async (refused, message, kept) => {
  const { calls, send } = await connect((sent) => (sent.output_config[refused] ? rejection(message) : saying('{}')));

  await send();
  await send();

  const narrowed = { ...calls[0], headers: expect.anything(), output_config: { [kept]: calls[0].output_config[kept] } };
  expect(calls.slice(1)).toEqual([narrowed, narrowed]);
});

test('a rejection that only mentions a format turns nothing off', async () => {
  const { calls, send } = await connect(() => rejection('messages.0: invalid format'));

  await expect(send()).rejects.toMatchObject({ fault: { kind: 'permanent' } });
  await expect(send()).rejects.toThrow();

  expect(calls[2]).toEqual(calls[0]);
});

test('a 422 for structured output falls back at once', async () => {
  const refusal = { status: 422, body: { detail: [{ loc: ['body', 'output_config'], msg: 'Extra inputs' }] } };
  const { send } = await connect((sent) => (sent.output_config ? refusal : saying('{"files":[]}')));

  expect(await send()).toMatchObject({ stop: 'answered', text: '{"files":[]}' });
});

test("a prompt past llama.cpp's context is too long, and free", async () => {
  const message = 'request (18923 tokens) exceeds the available context size (8192 tokens), try increasing it';
  const { send } = await connect(() => ({ status: 400, body: { error: { code: 400, message } } }));

  expect(await send()).toMatchObject({ stop: 'too_long', usage: { input: 0, output: 0 } });
});
