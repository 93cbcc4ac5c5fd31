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

test.each([
  ['prose', saying('Looks fine.'), true],
  ['prose that is cut off', saying('Looks', 'max_tokens'), true],
  ['JSON of another shape', saying('{"files":[{"name":"a"}]}'), true],
  ['JSON that is cut off', saying('{"files":[', 'max_tokens'), false],
  ['a valid answer', saying('{"files":[{"path":"a"}]}'), false],
])('after %s, the schema moves into the prompt only if it was ignored', async (_, reply, moves) => {
  const { calls, send } = await connect(() => reply);

  await send();
  expect(calls).toHaveLength(1);
  await send();

  expect(calls[1].system[0].text.includes('"required":["files"]')).toBe(moves);
  expect('output_config' in calls[1]).toBe(!moves);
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
