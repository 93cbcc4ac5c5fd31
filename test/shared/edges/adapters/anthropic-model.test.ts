import { once } from 'node:events';
import { createServer } from 'node:http';
import { jest } from '@jest/globals';
import { ModelError } from '../../../../shared/contracts/model/model.ts';
import { createAnthropicModel } from '../../../../shared/edges/adapters/anthropic/anthropic-model.ts';
import { startMessagesApi } from '../../../support/messages-api/server.ts';
import { startScriptedServer } from '../../../support/serve.ts';

const outputSchema = {
  type: 'object',
  properties: { summary: { type: 'string' } },
  required: ['summary'],
  additionalProperties: false,
};
const user = (text, toolResults?) => ({ role: 'user', text, toolResults });
const REQUEST = {
  model: 'claude-sonnet-5-6',
  system: 'Review the change.',
  turns: [user('+ one line')],
  outputSchema,
  effort: 'low',
  maxTokens: 1000,
};
const tools = [{ name: 'read', description: 'Reads a file', inputSchema: { type: 'object' } }];
const FINE = { json: { summary: 'Fine' } };

const cleanups = [];
afterEach(() => Promise.all(cleanups.splice(0).map((cleanup) => cleanup())));

function sender(baseUrl, apiKey = 'test-key', workspaceId?) {
  const model = createAnthropicModel({ apiKey, baseUrl, workspaceId });
  return (request = {}, options = {}) =>
    model.send({ ...REQUEST, ...request }, { signal: new AbortController().signal, ...options });
}

async function scripted(answer, options = {}) {
  const api = await startMessagesApi({ answer: typeof answer === 'function' ? answer : () => answer, ...options });
  cleanups.push(api.close);
  return { api, send: sender(api.url) };
}

/** A gateway that says what the real service never would. */
async function gateway(status, body, headers = {}) {
  const server = createServer((_request, response) => {
    const events = Array.isArray(body) && body.map((e) => `event: ${e.type}\ndata: ${JSON.stringify(e)}\n\n`).join('');
    const type = events ? 'text/event-stream' : 'application/json';
    response.writeHead(status, { 'content-type': type, connection: 'close', ...headers });
    response.end(events || JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanups.push(() => server.close());
  return sender(`http://127.0.0.1:${server.address().port}`);
}

async function failure(sending) {
  const error = await sending.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ModelError);
  return { message: error.message, ...error.fault };
}

describe('requests', () => {
  test('enforce the schema and cache only the system prompt', async () => {
    const { api, send } = await scripted(FINE);
    await send();
    expect(api.calls[0].body).toEqual({
      model: 'claude-sonnet-5-6',
      max_tokens: 1000,
      stream: true,
      system: [
        { type: 'text', text: expect.stringMatching(/^Review the change\./), cache_control: { type: 'ephemeral' } },
      ],
      messages: [{ role: 'user', content: [{ type: 'text', text: '+ one line' }] }],
      output_config: { effort: 'low', format: { type: 'json_schema', schema: outputSchema } },
    });
  });

  test('carry a tool conversation, and read its start from the cache', async () => {
    const input = { path: `src/${'long/'.repeat(30)}é.ts` };
    const { api, send } = await scripted((call) => (call.turn < 3 ? { toolCalls: [{ name: 'read', input }] } : FINE));
    const turns = [user('+ one line\n'.repeat(500))];
    const respond = (reply, text, result) =>
      turns.push(
        { role: 'assistant', content: reply.content },
        user(text, [{ callId: reply.toolCalls[0].id, ...result }]),
      );

    const first = await send({ tools, turns });
    respond(first, '', { text: '', isError: false });
    const second = await send({ tools, turns });
    respond(second, 'Answer now.', { text: 'No such file', isError: true });
    const third = await send({ tools, turns, mustAnswer: true });

    expect(first).toMatchObject({ stop: 'tool_use', toolCalls: [{ name: 'read', input }] });
    expect(second.usage.cacheRead).toBe(first.usage.cacheWrite);
    expect(second.usage.cacheRead).toBeGreaterThan(1500);
    expect(third.stop).toBe('answered');
    expect(api.calls[2]).toMatchObject({
      body: { tool_choice: { type: 'none' } },
      lastText: 'Answer now.',
      toolResults: [{ text: 'No such file', isError: true }],
    });
  });

  test('can continue a paused turn', async () => {
    const { send } = await scripted((call) => (call.number === 1 ? { text: 'So', stopReason: 'pause_turn' } : FINE));
    const paused = await send();
    const reply = await send({ turns: [...REQUEST.turns, { role: 'assistant', content: paused.content }] });
    expect([paused.stop, reply.stop]).toEqual(['paused', 'answered']);
  });

  test('mend half a surrogate pair and keep whole ones', async () => {
    const { api, send } = await scripted(FINE);
    await send({ turns: [user('😀😀'.slice(0, 3))] });
    expect(api.calls[0].prompt).toBe('😀\uFFFD');
  });

  test.each([
    [' wrkspc_1 ', 'wrkspc_1'],
    ['', undefined],
  ])('name the workspace %j as %s', async (workspaceId, header) => {
    const server = await startScriptedServer((_request, response) => response.writeHead(401).end());
    cleanups.push(server.close);
    await failure(sender(server.url, 'test-key', workspaceId)());
    expect(server.requests[0].headers['anthropic-workspace-id']).toBe(header);
  });

  test('ignore ambient settings', async () => {
    const { api, send } = await scripted(FINE);
    const ambient = {
      ANTHROPIC_AUTH_TOKEN: 'ambient',
      ANTHROPIC_BASE_URL: `${api.url}/ambient`,
      ANTHROPIC_PROFILE: 'ambient',
      ANTHROPIC_CUSTOM_HEADERS: 'Authorization: Bearer ambient\nanthropic-version: 1',
    };
    Object.assign(process.env, ambient);
    cleanups.push(() => Object.keys(ambient).map((name) => delete process.env[name]));
    expect((await send()).stop).toBe('answered');
  });

  test('rely on the schema in the prompt once output_config is rejected', async () => {
    const { api, send } = await scripted(FINE, { structuredOutput: false });
    const replies = [...(await Promise.all([send(), send()])), await send()];
    const added = api.calls[0].system.replace(REQUEST.system, '').replace(JSON.stringify(outputSchema), '');
    expect(replies.map((reply) => reply.stop)).toEqual(['answered', 'answered', 'answered']);
    expect(api.rejected).toHaveLength(4);
    expect(api.calls[2].schemaKeys).toEqual(['summary']);
    expect(Buffer.byteLength(added)).toBeLessThanOrEqual(300);
  });
});

describe('replies', () => {
  test('give the text without thinking, and the usage as billed', async () => {
    const json = { summary: '日本語 😀 '.repeat(40) };
    const { api, send } = await scripted({ json });
    let starts = 0;
    const reply = await send({}, { onStart: () => starts++ });
    expect(reply).toMatchObject({ stop: 'answered', text: JSON.stringify(json), usage: api.calls[0].usage });
    expect(starts).toBe(1);
  });

  test.each([
    ['refusal', 'refused'],
    ['model_context_window_exceeded', 'too_long'],
    ['schema_enforcement_failed', 'unusable'],
    ['a_new_reason', 'unusable'],
    ['tool_use', 'unusable'],
  ])('of text that stop with %s are %s', async (stopReason, stop) => {
    const { send } = await scripted({ ...FINE, stopReason });
    expect((await send()).stop).toBe(stop);
  });

  test.each([FINE, { toolCalls: [{ name: 'read', input: { path: 'a.ts' } }] }])(
    'keep their usage when cut off in %j',
    async (answer) => {
      const { send } = await scripted({ ...answer, stopReason: 'max_tokens' });
      expect(await send({ tools })).toMatchObject({ stop: 'cut_off', toolCalls: [], usage: { output: 1000 } });
    },
  );

  test('may call a tool with no arguments', async () => {
    const { send } = await scripted({ toolCalls: [{ name: 'read' }] });
    expect((await send({ tools })).toolCalls).toEqual([{ id: expect.any(String), name: 'read', input: {} }]);
  });

  test('have no usage when the server reports none', async () => {
    const { send } = await scripted({ ...FINE, noUsage: true });
    expect(await send()).toMatchObject({ stop: 'answered', usage: null });
  });

  test.each([
    [
      { input_tokens: 9, output_tokens: 2 },
      { input: 9, cacheWrite: 0, cacheRead: 0, output: 2 },
    ],
    [{ input_tokens: -9, output_tokens: 2 }, null],
    [{ input_tokens: '9', output_tokens: 2 }, null],
    [{ input_tokens: 0, output_tokens: 2 }, null],
    [{ input_tokens: 9, output_tokens: 0 }, null],
  ])('in plain JSON with usage %j count as %j', async (usage, expected) => {
    const send = await gateway(200, { content: [{ type: 'text', text: '{}' }], stop_reason: 'end_turn', usage });
    expect(await send()).toMatchObject({ stop: 'answered', text: '{}', usage: expected });
  });

  const started = [
    { type: 'message_start', message: { usage: { input_tokens: 9, output_tokens: 1 } } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '{}' } },
  ];

  test('have no usage when the final output count is missing', async () => {
    const send = await gateway(200, [...started, { type: 'message_delta', delta: { stop_reason: 'end_turn' } }]);
    expect(await send()).toMatchObject({ stop: 'answered', usage: null });
  });

  const stopped = (delta) => ({ type: 'message_delta', delta, usage: { output_tokens: 2 } });
  const streamWith = (usage) =>
    gateway(200, [{ type: 'message_start', message: { usage } }, stopped({ stop_reason: 'end_turn' })]);

  test.each([
    [
      { input_tokens: 9, cache_creation_input_tokens: 8, cache_read_input_tokens: 7, output_tokens: 1 },
      { input: 9, cacheWrite: 8, cacheRead: 7, output: 0 },
    ],
    [{ input_tokens: 0, output_tokens: 1 }, null],
    [undefined, null],
  ])('that start with usage %j tell of the prompt %j', async (usage, prompt) => {
    const send = await streamWith(usage);
    const told = [];
    await send({}, { onStart: (counted) => told.push(counted) });
    expect(told).toEqual([prompt]);
  });

  test.each([
    ['us', true],
    ['a_new_place', true],
    ['global', undefined],
    ['not_available', undefined],
    [null, undefined],
  ])('from the geography %s have isSurcharged %s', async (inference_geo, isSurcharged) => {
    const send = await streamWith({ input_tokens: 9, inference_geo });
    expect((await send()).isSurcharged).toBe(isSurcharged);
  });

  test.each([
    ['cyber', 'cyber'],
    [null, undefined],
    ['[click](http://a.test)', undefined],
    ['a'.repeat(41), undefined],
  ])('refused under the category %s name %s', async (category, refusal) => {
    const ending = { stop_reason: 'refusal', stop_details: { type: 'refusal', category } };
    for (const body of [[started[0], stopped(ending)], { content: [], ...ending }]) {
      const reply = await (await gateway(200, body))();
      expect([reply.stop, reply.refusal]).toEqual(['refused', refusal]);
    }
  });

  test.each([0, 1, 2])('overloaded after %d events are an outage, free until a block begins', async (count) => {
    const overload = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
    const send = await gateway(200, [...started.slice(0, count), overload]);
    expect(await failure(send())).toEqual({ message: 'overloaded', kind: 'outage', unbilled: count < 2 });
  });

  test('are not answers without a stop reason', async () => {
    const send = await gateway(200, started);
    expect(await failure(send())).toEqual({ message: 'the reply ended early', kind: 'transient', unbilled: false });
  });
});

describe('faults', () => {
  test('a redirect is not followed, since it would carry the key and the code to another host', async () => {
    const { api } = await scripted(FINE);
    const send = await gateway(307, {}, { location: `${api.url}/v1/messages` });
    const fault = await send().catch((thrown) => thrown);
    expect(api.calls).toEqual([]);
    expect(fault).toMatchObject({ message: expect.stringContaining('redirect'), fault: { kind: 'setup' } });
  });

  test.each([
    ['rate_limit', 'rate_limit', true, 'rate limited'],
    ['overloaded', 'outage', true, 'overloaded'],
    ['spend_limit', 'permanent', true, "the account's spend limit is reached"],
    ['too_large', 'permanent', true, 'request too large'],
    ['server_error', 'transient', false, 'server error 500'],
    ['gateway_timeout', 'transient', false, 'timed out'],
    ['mid_stream_overload', 'outage', true, 'overloaded'],
    ['overload_after_output', 'outage', false, 'overloaded'],
    ['drop', 'transient', false, 'connection failed'],
    ['garbage', 'transient', false, 'the reply ended early'],
  ])('%s is %s, is tried once, and agrees with the bill', async (fault, kind, unbilled, message) => {
    const { api, send } = await scripted({ fault });
    expect(await failure(send())).toEqual({ kind, unbilled, message });
    expect(api.calls).toHaveLength(1);
    expect(api.billedCents() === 0).toBe(unbilled);
  });

  test('say how long to wait', async () => {
    const { send } = await scripted({ fault: 'rate_limit', retryAfter: 7 });
    expect((await failure(send())).retryAfterMs).toBe(7000);
  });

  test.each([
    [400, 'Your credit balance is too low', 'setup', /credit balance.*Add credit/],
    [400, 'You have reached your specified API usage limits', 'permanent', /spend limit/],
    [400, 'prompt is too long', 'permanent', /prompt is too long/],
    [400, 'anthropic-workspace-id is required with an identity-linked API key', 'setup', /Set ANTHROPIC_WORKSPACE_ID/],
    [404, 'Workspace `wrkspc_1` not found.', 'setup', /Set ANTHROPIC_WORKSPACE_ID/],
    [400, 'Your organization or workspace must have data retention enabled.', 'setup', /30-day.*settings\/privacy/],
    [503, 'Unavailable', 'outage', /^service unavailable$/],
    [401, 'Bad key test-key', 'setup', /Bad key \[key\].*ANTHROPIC_API_KEY/],
    [402, 'Payment required', 'setup', /Add credit/],
    [403, 'Forbidden', 'setup', /not allowed to use claude-sonnet-5-6/],
    [404, 'Not found', 'setup', /ANTHROPIC_BASE_URL/],
  ])('%d "%s" is %s', async (status, message, kind, pattern) => {
    const send = await gateway(status, { type: 'error', error: { message } });
    expect(await failure(send())).toEqual({ kind, unbilled: true, message: expect.stringMatching(pattern) });
  });

  test('of setup name the setting to mend', async () => {
    const { api, send } = await scripted(FINE);
    const setup = (text) => ({ kind: 'setup', unbilled: true, message: expect.stringContaining(text) });
    expect(await failure(send({ model: 'claude-none' }))).toEqual(setup('claude-none. Name another with --model'));
    for (const key of ['wrong', '', 'two\nlines']) {
      expect(await failure(sender(api.url, key)())).toEqual(setup('ANTHROPIC_API_KEY'));
    }
    expect(await failure(sender(api.url, 'test-key', 'two\nlines')())).toEqual(setup('ANTHROPIC_WORKSPACE_ID'));
    expect(await failure(sender(api.url.replace('http://', ''))())).toEqual(setup('ANTHROPIC_BASE_URL'));
    expect(api.calls).toEqual([]);
  });

  test('a refused connection is free', async () => {
    const { api, send } = await scripted(FINE);
    await api.close();
    expect(await failure(send())).toEqual({ message: 'connection refused', kind: 'outage', unbilled: true });
  });

  test("a gateway's 502 may have been billed", async () => {
    const send = await gateway(502, {});
    expect(await failure(send())).toEqual({ message: 'server error 502', kind: 'transient', unbilled: false });
  });

  test.each([
    [{ code: 'UND_ERR_CONNECT_TIMEOUT' }, 'outage', true],
    [{ code: 'ETIMEDOUT', errors: [{ code: 'ETIMEDOUT', syscall: 'connect' }] }, 'outage', true],
    [{ code: 'EHOSTUNREACH', syscall: 'connect' }, 'outage', true],
    [{ code: 'ETIMEDOUT', syscall: 'read' }, 'transient', false],
  ])('the network error %j is %s', async (fields, kind, unbilled) => {
    const cause = Object.assign(new Error('Connect Timeout Error'), fields);
    const stub = jest.spyOn(globalThis, 'fetch').mockRejectedValue(new TypeError('fetch failed', { cause }));
    cleanups.push(() => stub.mockRestore());
    expect(await failure(sender('http://127.0.0.1:1')())).toMatchObject({ kind, unbilled });
  });

  test('an abort is free only before sending', async () => {
    const { api, send } = await scripted({ fault: 'hang' });
    const [midStream, waiting] = [new AbortController(), new AbortController()];
    const billed = { message: 'cancelled', kind: 'transient', unbilled: false };

    expect(await failure(send({}, { signal: AbortSignal.abort() }))).toEqual({ ...billed, unbilled: true });
    expect(api.calls).toEqual([]);
    expect(await failure(send({}, { signal: midStream.signal, onStart: () => midStream.abort() }))).toEqual(billed);
    api.answer = () => new Promise(() => waiting.abort());
    expect(await failure(send({}, { signal: waiting.signal }))).toEqual(billed);
    expect(api.calls.map((call) => call.usage.input > 0)).toEqual([true, true]);
  });
});
