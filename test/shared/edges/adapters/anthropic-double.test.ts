import { Anthropic } from '@anthropic-ai/sdk';
import { createClock } from '../../../support/messages-api/clock.ts';
import { startMessagesApi } from '../../../support/messages-api/server.ts';

const user = (content) => ({ role: 'user', content });
const assistant = (content) => ({ role: 'assistant', content });
const cached = (text) => ({ type: 'text', text, cache_control: { type: 'ephemeral' } });
const object = (properties, required = Object.keys(properties)) => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});
const format = (schema) => ({ output_config: { format: { type: 'json_schema', schema } } });
const fields = (count, schema) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`f${n}`, schema]));
const BODY = { model: 'claude-sonnet-5-6', max_tokens: 100, messages: [user('Hello')] };

let api: Awaited<ReturnType<typeof startMessagesApi>>;
let client: Anthropic;
async function start(options = {}) {
  api = await startMessagesApi({ answer: () => ({ text: '0123456789' }), bytesPerToken: 1, ...options });
  client = new Anthropic({ apiKey: 'test-key', baseURL: api.url, maxRetries: 0, timeout: 30_000 });
}
const create = (body = {}, options = {}) => client.messages.create({ ...BODY, ...body }, options);
afterEach(() => api.close());

describe('rejects', () => {
  beforeEach(() => start());

  test.each([
    ['model', 404, { model: 'claude-none' }],
    ['temperature', 400, { temperature: 0 }],
    ['top_p', 400, { top_p: 1 }],
    ['top_k', 400, { top_k: 1 }],
    ['prefill', 400, { messages: [user('Hello'), assistant('{')] }],
    ['forced', 400, { tool_choice: { type: 'any' } }],
    ['thinking', 400, { thinking: { type: 'disabled' } }],
    ['non-empty', 400, { messages: [user([{ type: 'text', text: '' }])] }],
    ['cache_control', 400, { system: [...'abcde'].map(cached) }],
    ['max_tokens', 400, { max_tokens: 0 }],
    ['max_tokens', 400, { max_tokens: 128_001 }],
    ['surrogate', 400, { messages: [user('\ud83d')] }],
    ['maximum', 400, format(object({ line: { type: 'integer', maximum: 9 } }))],
    ['minItems', 400, format(object({ list: { type: 'array', minItems: 2 } }))],
    ['nullable', 400, format(object({ list: { type: 'array', items: { type: 'string', nullable: true } } }))],
    ['recursive', 400, format(object({ child: { $ref: '#' } }))],
    ['additionalProperties', 400, format(object({ inner: { type: 'object' } }))],
    ['optional', 400, format(object(fields(25, { type: 'string' }), []))],
    ['union', 400, format(object(fields(17, { type: ['string', 'null'] })))],
    ['size', 413, { system: 'x'.repeat(32_000_000) }],
    ['bearer', 401, {}, { authorization: 'Bearer wrong' }],
    ['bearer', 401, {}, { authorization: null, 'x-api-key': 'test-key' }],
    ['anthropic-version', 400, {}, { 'anthropic-version': '2023-06-01' }],
  ])('for free, naming %s', async (...[word, status, body, headers]) => {
    await expect(create(body, { headers })).rejects.toMatchObject({ status });
    expect(api.rejected).toEqual([{ status, message: expect.stringContaining(word) }]);
    expect(api.billedCents()).toBe(0);
  });

  test('an edited conversation or an unanswered tool call, but not the faithful one', async () => {
    api.answer = () => ({ toolCalls: [{ name: 'read', input: { path: 'a' } }] });
    const [thinking, toolUse] = (await create()).content;
    const result = { type: 'tool_result', tool_use_id: toolUse.id, content: 'text' };
    const resume = (first, reply, last) => create({ messages: [user(first), assistant(reply), user(last)] });

    await expect(resume('Hello', [{ ...thinking, thinking: 'No' }, toolUse], [result])).rejects.toThrow('modified');
    await expect(resume('Changed', [thinking, toolUse], [result])).rejects.toThrow('modified');
    await expect(resume('Hello', [toolUse], [result])).rejects.toThrow('keep its thinking');
    await expect(resume('Hello', [thinking, toolUse], 'Go on')).rejects.toThrow('no tool_result');
    await expect(resume('Hello', [thinking, toolUse], [cached('Go'), result])).rejects.toThrow('come first');
    await resume('Hello', [thinking, toolUse], [result]);
    expect(api.calls[1]).toMatchObject({ number: 2, turn: 2, prompt: 'Hello', text: expect.stringContaining('text') });
  });

  test('no field for being named like a keyword', async () => {
    await create(format(object({ maximum: { type: 'string' } })));
    expect(api.calls[0].schemaKeys).toEqual(['maximum']);
  });
});

describe('bills', () => {
  test.each([
    ['claude-sonnet-5-6', 1000, 0.21],
    ['claude-opus-5-6', 1000, 0.42],
    ['claude-haiku-5-5', 100_000, 1.0005],
    ['claude-haiku-5-5', 200_000, 10.0025],
  ])('%s, for %d tokens in and 10 out, %d cents', async (model, tokens, cents) => {
    await start();
    await create({ model, messages: [user('x'.repeat(tokens))] });
    expect(api.inputTokens()).toBe(tokens);
    expect(api.billedCents()).toBeCloseTo(cents, 8);
  });

  test('the bytes of text, tools and schema, and all output if asked', async () => {
    await start({ bytesPerToken: undefined, billAllOutput: true });
    const [tool, schema] = [{ name: 'read', input_schema: { type: 'object' } }, object({})];
    const { usage } = await create({ system: '日本語', tools: [tool], ...format(schema) });
    const bytes = 9 + 'Hello'.length + JSON.stringify(tool).length + JSON.stringify(schema).length;
    expect(usage).toMatchObject({ input_tokens: Math.ceil(bytes / 3.5), output_tokens: 100 });
  });

  test('no more than max_tokens, and cuts a longer answer off', async () => {
    await start();
    expect(await client.messages.stream({ ...BODY, max_tokens: 4 }).finalMessage()).toMatchObject({
      content: [{ type: 'thinking' }, { text: '0123' }],
      stop_reason: 'max_tokens',
      usage: { input_tokens: 5, output_tokens: 4 },
    });
  });

  test('thinking as output, out of the same max_tokens as the answer', async () => {
    await start({ answer: () => ({ text: '0123456789', thinkingTokens: 90 }) });
    expect(await create()).toMatchObject({ stop_reason: 'end_turn', usage: { output_tokens: 100 } });
    expect(await create({ max_tokens: 80 })).toMatchObject({
      content: [{ type: 'thinking' }],
      stop_reason: 'max_tokens',
      usage: { output_tokens: 80 },
    });
  });

  test.each([
    [false, 0],
    [true, 50],
  ])('with billsPastThinking %s, %i tokens for thinking that comes back', async (billsPastThinking, tokens) => {
    await start({ answer: () => ({ text: 'Yes', thinkingTokens: 50 }), billsPastThinking });
    const { content } = await create();
    const { usage } = await create({ messages: [user('Hello'), assistant(content), user('More')] });
    expect(usage.input_tokens).toBe(`Hello${content[0].thinking}YesMore`.length + tokens);
  });

  test('a tenth more for inference in the US', async () => {
    await start({ inferenceGeo: 'us' });
    expect((await create()).usage.inference_geo).toBe('us');
    expect(api.billedCents()).toBeCloseTo(0.011 * 1.1, 8);
  });

  test.each([
    ['unavailable', 0],
    ['mid_stream_overload', 0],
    ['overload_after_output', 0.101],
  ])('for the fault %s, %d cents', async (fault, cents) => {
    await start({ answer: () => ({ fault }) });
    await expect(client.messages.stream(BODY).finalMessage()).rejects.toThrow(/unavailable|Overloaded/);
    expect(api.billedCents()).toBeCloseTo(cents, 8);
  });

  test('nothing for a request past a rate limit, whose retry-after is in real seconds', async () => {
    const clock = { ...createClock(10), now: () => 0, sleep: async () => {} };
    const rateLimits = { requests: 100, inputTokens: 6, outputTokens: 1000 };
    await start({ pace: { clock, tokensPerSecond: 100, rateLimits } });
    await create();
    const { status, headers } = await create().catch((error) => error);
    expect([status, headers.get('retry-after'), api.calls.length]).toEqual([429, '4', 1]);
  });

  test('a cache write to every call that arrives before the first response starts', async () => {
    const waiting = [];
    await start({
      answer: async (call) => {
        if (call.number === 1) await new Promise((resolve) => waiting.push(resolve));
        waiting.pop()?.();
        return { text: '0123456789' };
      },
    });
    const body = { system: [cached('x'.repeat(1000))] };
    await Promise.all([create(body), create(body)]);
    await create(body);
    expect(api.calls.map(({ usage }) => `${usage.cacheWrite}/${usage.cacheRead}`)).toEqual([
      '1000/0',
      '1000/0',
      '0/1000',
    ]);
    expect(api.billedCents()).toBeCloseTo(0.25 + 0.25 + 0.01 + 3 * 0.011, 8);
    expect(api.maxInFlight).toBe(2);
  });

  test('no cache read for a short prompt, another model or another effort', async () => {
    await start();
    const [short, long] = [{ system: [cached('x'.repeat(511))] }, { system: [cached('x'.repeat(512))] }];
    const variants = [{ model: 'claude-opus-5-6' }, { output_config: { effort: 'high' } }, {}];
    for (const body of [short, short, long, ...variants.map((variant) => ({ ...long, ...variant }))])
      await create(body);
    expect(api.calls.map((call) => call.usage.cacheRead)).toEqual([0, 0, 0, 0, 0, 512]);
  });
});

describe('close', () => {
  test.each([{ fault: 'hang' }, { text: 'Late', delayMs: 3_600_000 }])('ends a call held by %j', async (answer) => {
    await start({ answer: () => answer, billAllOutput: true });
    const response = await create().asResponse();
    await api.close();
    await expect(response.text()).rejects.toBeDefined();
    expect(api.calls[0].usage.output).toBe(100);
  });

  test('throws what a script threw', async () => {
    await start({ answer: () => Promise.reject(new Error('Unexpected call')) });
    await expect(create()).rejects.toMatchObject({ status: 500 });
    await expect(api.close()).rejects.toThrow('Unexpected call');
  });
});
