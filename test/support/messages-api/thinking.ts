import { createHash } from 'node:crypto';
import { blocksOf, identityOf } from './content.ts';

const THOUGHT = 'Let me read this.';
/** Marks the one kind of reply that may end a request's messages without being a prefill. */
const PAUSED_THOUGHT = 'Let me read this, and go on after a pause.';

/** A signature covers the thought and the turns before it, so an edit to either shows. */
function sign(thinking: string, hiddenTokens: number, earlierMessages): string {
  const turns = earlierMessages.map(({ role, content }) => [role, blocksOf(content)]);
  const hash = createHash('sha256').update(identityOf([thinking, hiddenTokens, turns]));
  return `${hash.digest('base64')}${hiddenTokens || ''}`;
}

/** How much thinking a block stands for without showing it. The count follows the padding of its signature. */
export const hiddenTokensOf = ({ signature = '' }) => Number(signature.split('=')[1] ?? 0);

export function thinkingBlock(messages, paused: boolean, hiddenTokens = 0) {
  const thinking = paused ? PAUSED_THOUGHT : THOUGHT;
  return { type: 'thinking', thinking, signature: sign(thinking, hiddenTokens, messages) };
}

export const isAuthentic = (block, earlierMessages) =>
  block.signature === sign(block.thinking, hiddenTokensOf(block), earlierMessages);

export const wasPaused = (message) => blocksOf(message.content)[0]?.thinking === PAUSED_THOUGHT;
