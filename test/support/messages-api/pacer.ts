import { textOf } from './content.ts';
import type { Output } from './output.ts';
import type { MessagesApiOptions, Usage } from './types.ts';

const FIRST_TOKEN_SECONDS = 1;

/** Gives answers their duration, and holds requests to the rate limits. */
export function createPacer({ clock, tokensPerSecond, rateLimits }: NonNullable<MessagesApiOptions['pace']>) {
  const [requests, input, output] = (['requests', 'inputTokens', 'outputTokens'] as const).map((limit) =>
    createBucket(rateLimits?.[limit] ?? Number.MAX_SAFE_INTEGER, clock.now),
  );
  const conversationOf = (body) => textOf(body.messages[0].content);
  return {
    /** @returns Nothing if the request may go ahead, or else its `retry-after`. */
    admit(body, prompt: Omit<Usage, 'output'>): number | undefined {
      clock.toolsRan(conversationOf(body));
      const uncached = prompt.input + prompt.cacheWrite;
      const wait = Math.max(requests.secondsUntil(1), input.secondsUntil(uncached), output.secondsUntil(1));
      if (wait > 0) return clock.awaitRetry(Math.ceil(wait));
      requests.take(1);
      input.take(uncached);
      return undefined;
    },
    async firstToken() {
      await clock.sleep(FIRST_TOKEN_SECONDS);
      clock.awaitReaction();
    },
    async lastToken(body, { tokens, stopReason }: Output) {
      await clock.sleep(tokens / tokensPerSecond - FIRST_TOKEN_SECONDS);
      output.take(tokens);
      if (stopReason === 'tool_use') clock.awaitTools(conversationOf(body));
      else clock.awaitReaction();
    },
  };
}

/** Holds a minute's allowance and refills steadily. It can be overdrawn, as output is counted only afterwards. */
function createBucket(perMinute: number, now: () => number) {
  let fullAt = 0;
  const refillSeconds = (amount: number) => (amount * 60) / perMinute;
  return {
    secondsUntil(amount: number): number {
      const untilFull = Math.max(0, fullAt - now());
      return untilFull + Math.min(60, refillSeconds(amount)) - 60;
    },
    take(amount: number) {
      fullAt = Math.max(fullAt, now()) + refillSeconds(amount);
    },
  };
}
