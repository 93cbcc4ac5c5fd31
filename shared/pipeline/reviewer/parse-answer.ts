import type * as z from 'zod';

const FENCE = '```';
/** The brace and the first quote of a JSON object. A brace in quoted code seldom looks like this. */
const OBJECT_START = /\{\s*"/;

/**
 * The one JSON object that ends the text, bare or in a code fence. A model may reason before it. A second object, or
 * prose after it, may take back what it says, so neither is accepted.
 */
export function parseAnswer<T>(schema: z.ZodType<T>, text: string): T | undefined {
  const rest = text.slice(Math.max(0, text.search(OBJECT_START))).trimEnd();
  const json = rest.endsWith(FENCE) ? rest.slice(0, -FENCE.length) : rest;
  try {
    return schema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}
