import type { ServerResponse } from 'node:http';
import type { Output, OutputBlock } from './output.ts';
import type { Rejection } from './rejection.ts';
import type { Call } from './types.ts';

export function sendRejection(response: ServerResponse, rejection: Rejection, retryAfter?: number) {
  if (retryAfter !== undefined) response.setHeader('retry-after', retryAfter);
  response.writeHead(rejection.status, { 'content-type': 'application/json' }).end(JSON.stringify(rejection.body));
}

export function sendEvent(response: ServerResponse, event) {
  response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
}

export function startMessage(response: ServerResponse, call: Call, noUsage = false) {
  response.writeHead(200, { 'content-type': call.body.stream ? 'text/event-stream' : 'application/json' });
  if (!call.body.stream) return response.flushHeaders();
  const usage = noUsage ? undefined : { ...wireUsage(call), output_tokens: 1 };
  sendEvent(response, { type: 'message_start', message: { ...emptyMessage(call), usage } });
  sendEvent(response, { type: 'ping' });
}

/** The first output of an answer that will not be finished. */
export function startThinking(response: ServerResponse) {
  const head = { type: 'thinking', thinking: '', signature: '' };
  sendEvent(response, { type: 'content_block_start', index: 0, content_block: head });
  sendEvent(response, { type: 'content_block_delta', index: 0, delta: { type: 'thinking_delta', thinking: 'Let' } });
}

export function finishMessage(response: ServerResponse, call: Call, output: Output, noUsage = false) {
  const ending = { stop_reason: output.stopReason, stop_sequence: null, stop_details: null };
  if (call.body.stream) {
    streamContent(response, output);
    const usage = noUsage ? undefined : { input_tokens: null, output_tokens: call.usage.output };
    sendEvent(response, { type: 'message_delta', delta: ending, usage });
    sendEvent(response, { type: 'message_stop' });
    response.end();
  } else {
    const content = [output.thinking, ...output.blocks.map(wholeBlock)];
    const usage = noUsage ? undefined : wireUsage(call);
    response.end(JSON.stringify({ ...emptyMessage(call), ...ending, content, usage }));
  }
}

function streamContent(response: ServerResponse, { thinking, blocks }: Output) {
  const streamBlock = (index, head, deltas) => {
    sendEvent(response, { type: 'content_block_start', index, content_block: head });
    for (const delta of deltas) sendEvent(response, { type: 'content_block_delta', index, delta });
    sendEvent(response, { type: 'content_block_stop', index });
  };
  streamBlock(0, { type: 'thinking', thinking: '', signature: '' }, [
    { type: 'thinking_delta', thinking: thinking.thinking },
    { type: 'signature_delta', signature: thinking.signature },
  ]);
  blocks.forEach(({ head, payload }, index) => {
    const deltas = (payload.match(/.{1,64}/gsu) ?? []).map((text) =>
      head.type === 'text' ? { type: 'text_delta', text } : { type: 'input_json_delta', partial_json: text },
    );
    streamBlock(index + 1, head, deltas);
  });
}

function wholeBlock({ head, payload }: OutputBlock) {
  if (head.type === 'text') return { ...head, text: payload };
  try {
    return { ...head, input: JSON.parse(payload) };
  } catch {
    return head;
  }
}

const emptyMessage = ({ number, body }: Call) => ({
  id: `msg_${number}`,
  type: 'message',
  role: 'assistant',
  model: body.model,
  content: [],
  stop_reason: null,
});

const wireUsage = ({ usage, isSurcharged }: Call) => ({
  input_tokens: usage.input,
  cache_creation_input_tokens: usage.cacheWrite,
  cache_read_input_tokens: usage.cacheRead,
  output_tokens: usage.output,
  ...(isSurcharged && { inference_geo: 'us' }),
});
