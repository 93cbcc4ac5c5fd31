import { thinkingBlock } from './thinking.ts';
import type { Call, Reply } from './types.ts';

/** A content block, with the text or the tool input that it carries kept apart, as it may be cut off. */
export interface OutputBlock {
  head: Record<string, unknown>;
  payload: string;
}

/** What the model writes for a scripted reply, within the call's `max_tokens`. */
export function composeOutput(reply: Reply, call: Call, bytesPerToken: number) {
  const { max_tokens: maxTokens, messages } = call.body;
  const whole = blocksFor(reply, call.number);
  const bytes = whole.reduce((sum, block) => sum + Buffer.byteLength(block.payload), 0);
  const { thinkingTokens = 0 } = reply;
  const room = Math.floor((maxTokens - thinkingTokens) * bytesPerToken);
  const cutOff = bytes > room || reply.stopReason === 'max_tokens';
  const stopReason = cutOff ? 'max_tokens' : (reply.stopReason ?? ('toolCalls' in reply ? 'tool_use' : 'end_turn'));
  return {
    thinking: thinkingBlock(messages, stopReason === 'pause_turn', thinkingTokens),
    blocks: cutOff ? clip(whole, bytes > room ? room : Math.floor(bytes / 2)) : whole,
    stopReason,
    tokens: cutOff ? maxTokens : Math.max(1, thinkingTokens + Math.ceil(bytes / bytesPerToken)),
  };
}

export type Output = ReturnType<typeof composeOutput>;

function blocksFor(reply: Reply, callNumber: number): OutputBlock[] {
  if ('toolCalls' in reply) {
    return reply.toolCalls.map(({ name, input }, index) => ({
      head: { type: 'tool_use', id: `toolu_${callNumber}_${index}`, name, input: {}, caller: { type: 'direct' } },
      payload: JSON.stringify(input) ?? '',
    }));
  }
  const payload = 'json' in reply ? JSON.stringify(reply.json) : reply.text;
  if (typeof payload !== 'string') throw new Error('An answer needs json, text, toolCalls or a fault');
  return payload ? [{ head: { type: 'text', text: '', citations: null }, payload }] : [];
}

function clip(blocks: OutputBlock[], bytes: number): OutputBlock[] {
  const kept: OutputBlock[] = [];
  let left = bytes;
  for (const { head, payload } of blocks) {
    if (left <= 0) break;
    kept.push({ head, payload: Buffer.from(payload).subarray(0, left).toString() });
    left -= Buffer.byteLength(payload);
  }
  return kept;
}
