import { createHash } from 'node:crypto';
import { blocksOf, identityOf, textOf } from './content.ts';
import { minCachedTokens } from './prices.ts';
import { hiddenTokensOf } from './thinking.ts';

/** How many blocks before a breakpoint the service looks for a cached prefix. */
const LOOKBACK_BLOCKS = 20;

/** Counts a prompt's tokens, and splits them by what the prompt cache holds. Nothing expires. */
export function createPromptMeter(bytesPerToken: number, billsPastThinking = false) {
  const cached = new Set<string>();
  return (body) => {
    const prefixes = prefixesOf(body, bytesPerToken, billsPastThinking);
    const breakpoints = prefixes.filter((prefix) => prefix.breakpoint && prefix.tokens >= minCachedTokens(body.model));
    const inReach = ({ index }) =>
      breakpoints.some((end) => index <= end.index && end.index - index <= LOOKBACK_BLOCKS);
    const cacheRead = prefixes.findLast((prefix) => cached.has(prefix.key) && inReach(prefix))?.tokens ?? 0;
    const cacheable = breakpoints.at(-1)?.tokens ?? 0;
    return {
      usage: { input: prefixes.at(-1).tokens - cacheable, cacheWrite: cacheable - cacheRead, cacheRead },
      /** To be called when the response starts: no request can read what this one wrote before then. */
      fillCache() {
        for (const { key } of breakpoints) cached.add(key);
      },
    };
  };
}

function prefixesOf(body, bytesPerToken: number, billsPastThinking: boolean) {
  const parts = partsOf(body);
  const hash = createHash('sha256').update(`${body.model} ${body.output_config?.effort}`);
  let bytes = 0;
  return parts.map(({ block, text, scope }, index) => {
    bytes += Buffer.byteLength(text);
    if (billsPastThinking) bytes += hiddenTokensOf(block) * bytesPerToken;
    hash.update(identityOf([scope, block]));
    return {
      index,
      key: hash.copy().digest('hex'),
      tokens: Math.ceil(bytes / bytesPerToken),
      breakpoint: Boolean(block.cache_control || (body.cache_control && index === parts.length - 1)),
    };
  });
}

/** The prompt in the order in which it is cached. A change of tool choice invalidates the conversation only. */
function partsOf(body) {
  const definitions = [...(body.tools ?? []), body.output_config?.format?.schema].filter(Boolean);
  return [
    ...definitions.map((block) => ({ block, text: identityOf(block), scope: 'definition' })),
    ...blocksOf(body.system).map((block) => ({ block, text: block.text, scope: 'system' })),
    ...body.messages.flatMap(({ role, content }) =>
      blocksOf(content).map((block) => ({ block, text: billedText(block), scope: [role, body.tool_choice] })),
    ),
  ];
}

function billedText(block): string {
  if (block.type === 'tool_result') return textOf(block.content);
  if (block.type === 'tool_use') return block.name + JSON.stringify(block.input);
  return block.text ?? block.thinking ?? '';
}
