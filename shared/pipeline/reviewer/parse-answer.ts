import type * as z from 'zod';

/** JSON alone, or alone in one code fence. With prose around it, the prose may say what the JSON does not. */
export function parseAnswer<T>(schema: z.ZodType<T>, text: string): T | undefined {
  const json = /^```(?:json)?[^\S\n]*\n([\s\S]*)\n```$/i.exec(text.trim())?.[1] ?? text;
  try {
    return schema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}
