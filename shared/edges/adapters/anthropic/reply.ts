import { z } from 'zod';
import { ModelError, type ModelReply, type TokenUsage, type ToolCall } from '../../../contracts/model/model.ts';

const Message = z.object({
  content: z.array(z.looseObject({ type: z.string() })),
  stop_reason: z.string().nullish(),
  usage: z.unknown().optional(),
});
const TextBlock = z.object({ text: z.string() });
const ToolUseBlock = z.object({ id: z.string(), name: z.string(), input: z.unknown().default({}) });

const Count = z.int().nonnegative();
const Usage = z.object({
  input_tokens: Count,
  cache_creation_input_tokens: Count.nullish(),
  cache_read_input_tokens: Count.nullish(),
  output_tokens: Count,
});

const STOPS = new Map<string, ModelReply['stop']>([
  ['end_turn', 'answered'],
  ['stop_sequence', 'answered'],
  ['tool_use', 'tool_use'],
  ['pause_turn', 'paused'],
  ['max_tokens', 'cut_off'],
  ['refusal', 'refused'],
  ['model_context_window_exceeded', 'too_long'],
]);

export function toReply(body: unknown): ModelReply {
  const message = Message.parse(body);
  if (!message.stop_reason) throw new ModelError('the reply ended early', { kind: 'transient', unbilled: false });
  // The service can send an empty text block, but does not take one back.
  const content = message.content.filter((block) => block.type !== 'text' || block.text !== '');
  const blocksOf = (type: string): unknown[] => content.filter((block) => block.type === type);
  const toolCalls: ToolCall[] = blocksOf('tool_use').map((block) => ToolUseBlock.parse(block));
  const stop = toStop(message.stop_reason, toolCalls.length > 0);
  return {
    stop,
    text: blocksOf('text')
      .map((block) => TextBlock.parse(block).text)
      .join(''),
    toolCalls: stop === 'tool_use' ? toolCalls : [],
    content,
    usage: toUsage(message.usage, content.length > 0),
  };
}

function toStop(reason: string, callsTools: boolean): ModelReply['stop'] {
  const stop = STOPS.get(reason) ?? 'unusable';
  // Some gateways say `end_turn` after a tool call.
  if (stop === 'answered' && callsTools) return 'tool_use';
  if (stop === 'tool_use' && !callsTools) return 'unusable';
  return stop;
}

function toUsage(reported: unknown, hasOutput: boolean): TokenUsage | null {
  const { data } = Usage.safeParse(reported);
  if (!data) return null;
  const usage: TokenUsage = {
    input: data.input_tokens,
    cacheWrite: data.cache_creation_input_tokens ?? 0,
    cacheRead: data.cache_read_input_tokens ?? 0,
    output: data.output_tokens,
  };
  // A gateway that does not count reports zeros, which would make the call look free.
  const counted = usage.input + usage.cacheWrite + usage.cacheRead > 0 && (usage.output > 0 || !hasOutput);
  return counted ? usage : null;
}
