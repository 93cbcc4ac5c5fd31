import { blocksOf, blocksOfType } from './content.ts';
import { demand } from './rejection.ts';
import { isAuthentic, wasPaused } from './thinking.ts';

const MAX_BREAKPOINTS = 4;

export function checkConversation(body) {
  const { messages } = body;
  demand(Array.isArray(messages) && messages.length > 0, 'messages: at least one message is required');
  checkText(body.system, 'system');
  messages.forEach((message, index) => {
    const path = `messages.${index}`;
    demand(['user', 'assistant'].includes(message.role), `${path}.role: must be user or assistant`);
    demand(blocksOf(message.content).length > 0, `${path}: content must be non-empty`);
    checkText(message.content, path);
    if (message.role === 'assistant') checkThinking(message, messages.slice(0, index), path);
    checkToolResults(messages[index - 1], message, path);
  });
  const last = messages.at(-1);
  demand(last.role === 'user' || wasPaused(last), 'This model does not support assistant message prefill');

  const cacheable = [
    body,
    body.tools ?? [],
    blocksOf(body.system),
    messages.flatMap((m) => blocksOf(m.content)),
  ].flat();
  const breakpoints = cacheable.filter((part) => part.cache_control).length;
  demand(breakpoints <= MAX_BREAKPOINTS, `At most ${MAX_BREAKPOINTS} blocks may have cache_control`);
}

function checkText(content, path: string) {
  for (const { text } of blocksOfType('text', content)) {
    demand(text.trim(), `${path}: text content blocks must be non-empty`);
  }
}

function checkThinking(message, earlierMessages, path: string) {
  const thoughts = blocksOfType('thinking', message.content);
  const callsTools = blocksOfType('tool_use', message.content).length > 0;
  demand(thoughts.length > 0 || !callsTools, `${path}: a turn with tool_use must keep its thinking block`);
  for (const thought of thoughts) {
    demand(isAuthentic(thought, earlierMessages), `${path}: thinking, or a turn before it, was modified`);
  }
}

function checkToolResults(previous, message, path: string) {
  const asked = blocksOfType('tool_use', previous?.content).map((block) => block.id);
  const answered = blocksOfType('tool_result', message.content).map((block) => block.tool_use_id);
  for (const id of asked) demand(answered.includes(id), `${path}: tool_use ${id} has no tool_result after it`);
  demand(answered.length === asked.length, `${path}: a tool_result has no tool_use in the previous message`);
  const leading = blocksOf(message.content).slice(0, answered.length);
  demand(
    leading.every((block) => block.type === 'tool_result'),
    `${path}: tool_result blocks must come first`,
  );
}
