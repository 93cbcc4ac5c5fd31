import * as z from 'zod';
import { AppliedDismissal, Issue, Occurrence } from './issue.ts';
import { ResultDetails, ResultSummary } from './result.ts';
import { Principle } from './rules.ts';

export const Commits = z.object({ baseCommit: z.string(), headCommit: z.string() });

export const StoredResult = z.object({
  summary: ResultSummary,
  details: ResultDetails,
  /** What a git remote's refs stood for when they were fetched. */
  commits: Commits.optional(),
  /** The repository's dismissals that applied when the result was made. */
  dismissed: z.record(z.string(), AppliedDismissal).optional(),
  /** The settings' principles that issues cite, so that memory can track their conviction. */
  cited: z.array(Principle).optional(),
  /** Closed blockers that are open again if their file returns to what it was. */
  dormant: z.array(Issue).optional(),
  /** Files outside this iteration's mode that an earlier one left unread or waiting. */
  pending: z.array(z.object({ path: z.string(), isCommitted: z.boolean() })).optional(),
  /** For memory to keep: the occurrences of dismissals whose file was renamed, or that are of format 1. */
  bound: z.array(z.object({ id: z.string(), occurrence: Occurrence })).optional(),
});
export type StoredResult = z.infer<typeof StoredResult>;
