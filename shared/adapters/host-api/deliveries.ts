import { createHash, timingSafeEqual } from 'node:crypto';
import * as z from 'zod';
import { describeInvalid, WinnowError } from '../../errors.ts';

/** Two or more names, none of which could climb out of an address. */
export const RepoPath = z
  .string()
  .regex(/^[\w.-]+(\/[\w.-]+)+$/)
  .refine((path) => !/(^|\/)\.\.?(\/|$)/.test(path));

/** Takes the same time wherever they differ, in length too. */
export function isSameSecret(given: string, expected: string): boolean {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

export function parsePayload<T>(schema: z.ZodType<T>, payload: unknown): T {
  const { data, error } = schema.safeParse(payload);
  if (error) throw new WinnowError('invalid_request', `The webhook's payload is not valid: ${describeInvalid(error)}.`);
  return data;
}
