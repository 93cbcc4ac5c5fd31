import type { MiddlewareHandler } from 'hono';
import { WinnowError } from '../../shared/core/base/errors.ts';

/** A memory export that is as full as it can be has fewer. */
const MAX_VALUES = 500_000;
const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = [...'"\\,[{'].map((sign) => sign.charCodeAt(0));

/** Parsed, a body of tiny values takes thirty times its size, so they are counted first. */
export const limitValues: MiddlewareHandler = async (c, next) => {
  const isJson = c.req.method !== 'GET' && /json/i.test(c.req.header('content-type')?.split(';')[0] ?? '');
  if (isJson && hasTooManyValues(await c.req.text())) {
    throw new WinnowError(
      'too_large',
      `A request can hold at most ${MAX_VALUES.toLocaleString('en-US')} JSON values. Send it in parts.`,
    );
  }
  return next();
};

function hasTooManyValues(json: string): boolean {
  let values = 0;
  let inString = false;
  for (let at = 0; at < json.length && values <= MAX_VALUES; at++) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) inString = !inString;
    else if (inString && code === BACKSLASH) at++;
    else if (!inString && (code === COMMA || code === BRACKET || code === BRACE)) values++;
  }
  return values > MAX_VALUES;
}
