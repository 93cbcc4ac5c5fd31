import { createHash } from 'node:crypto';
import { blocksOf, identityOf } from './content.ts';

const THOUGHT = 'Let me read this.';
/** Marks the one kind of reply that may end a request's messages without being a prefill. */
const PAUSED_THOUGHT = 'Let me read this, and go on after a pause.';

/** A signature covers the thought and the turns before it, so an edit to either shows. */
function sign(thinking: string, earlierMessages): string {
  const turns = earlierMessages.map(({ role, content }) => [role, blocksOf(content)]);
  return createHash('sha256')
    .update(identityOf([thinking, turns]))
    .digest('base64');
}

export function thinkingBlock(messages, paused: boolean) {
  const thinking = paused ? PAUSED_THOUGHT : THOUGHT;
  return { type: 'thinking', thinking, signature: sign(thinking, messages) };
}

export const isAuthentic = (block, earlierMessages) => block.signature === sign(block.thinking, earlierMessages);

export const wasPaused = (message) => blocksOf(message.content)[0]?.thinking === PAUSED_THOUGHT;
