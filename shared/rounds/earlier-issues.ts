import type { Issue } from '../review/issue.ts';
import type { StoredResult } from '../store/iteration-blobs.ts';

/** Incomplete, so that no file counts as settled by it. */
const NO_RESULT: StoredResult = {
  summary: {
    assessment: 'needs_discussion',
    summary: '',
    complete: false,
    filesReviewed: 0,
    filesSkipped: 0,
    linesChanged: 0,
    openIssues: 0,
    model: null,
    usage: { inputTokens: 0, outputTokens: 0, calls: 0, costCents: 0, capCents: 0, durationMs: 0 },
  },
  details: {
    issues: [],
    unconfirmed: [],
    suppressed: [],
    declined: [],
    newPatterns: [],
    principleViolations: [],
    edits: [],
    notes: [],
    costToFinishCents: null,
    files: [],
  },
};

/** Adds the issues of rounds that ran elsewhere. A CI runner's data folder can be empty, or restored from an older round. */
export function withEarlierIssues(stored: StoredResult | undefined, given: Issue[] = []): StoredResult | undefined {
  const known = new Set(stored?.details.issues.map(({ id }) => id));
  const unknown = given.filter(({ id }) => !known.has(id));
  if (unknown.length === 0) return stored;
  const result = stored ?? NO_RESULT;
  return { ...result, details: { ...result.details, issues: [...result.details.issues, ...unknown] } };
}
