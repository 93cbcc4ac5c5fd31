// How an iteration ended, apart from its result.
import * as z from 'zod';
import { ErrorCode } from '../base/error-codes.ts';

export const ReviewError = z.object({ code: ErrorCode, message: z.string() });
export type ReviewError = z.infer<typeof ReviewError>;

/** What a person did to an iteration. */
export const Decision = z.object({
  action: z.enum(['approve', 'reject', 'cancel']),
  by: z.string().nullable(),
  reason: z.string().nullable(),
  at: z.string(),
});
export type Decision = z.infer<typeof Decision>;

/** The latest attempt to show the current iteration on its pull request. */
export const Publication = z.object({
  state: z.enum(['posted', 'retrying', 'failed']),
  at: z.string(),
  error: ReviewError.nullable(),
});
export type Publication = z.infer<typeof Publication>;
