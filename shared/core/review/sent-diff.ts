import * as z from 'zod';

export const DEFAULT_RECIPIENT = 'User';

export const SentDiffSummary = z.object({
  id: z.string(),
  to: z.string(),
  sender: z.string(),
  subject: z.string(),
  repo: z.string(),
  branch: z.string().nullable(),
  base: z.string().nullable(),
  stats: z.object({ files: z.int(), additions: z.int(), deletions: z.int() }),
  createdAt: z.string(),
  expiresAt: z.string(),
});
export type SentDiffSummary = z.infer<typeof SentDiffSummary>;
