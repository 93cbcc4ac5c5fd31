import * as z from 'zod';
import { ReviewError } from '../../core/review/outcome.ts';
import { Assessment } from '../../core/review/result.ts';
import { REVIEW_TYPES } from '../../core/review/review-types.ts';

/** The body of a callback and the detail of an event. It holds no code and no finding. */
export const Notice = z.object({
  /** The same for each repeat of one notice. */
  id: z.string(),
  reviewId: z.string(),
  iteration: z.int(),
  repo: z.string(),
  branch: z.string().nullable(),
  pr: z.int().nullable(),
  type: z.enum(REVIEW_TYPES),
  headCommit: z.string().nullable(),
  state: z.enum(['approved', 'changes_requested', 'rejected', 'cancelled']),
  /** True when a person's decision, rather than the end of the iteration, is being reported. */
  decided: z.boolean(),
  assessment: Assessment.nullable(),
  complete: z.boolean().nullable(),
  openIssues: z.int().nullable(),
  costCents: z.number().nullable(),
  /** As in a result's `usage`. */
  reservedCents: z.number().optional(),
  error: ReviewError.nullable(),
});
export type Notice = z.infer<typeof Notice>;
