import { structuredPatch } from 'diff';
import { Review } from '../../../shared/contracts/api/responses.ts';
import { toIssues } from '../../../shared/core/review/to-issues.ts';

/** The issue that a review would report on these lines, with its real excerpt and anchor. */
export function issueIn(before: string[], after: string[], finding) {
  const text = (lines) => lines.map((line) => `${line}\n`).join('');
  const { hunks } = structuredPatch('a', 'b', text(before), text(after), '', '', { context: 3 });
  const { startLine, endLine = startLine, replacement, ...rest } = finding;
  const fix = replacement === undefined ? null : { startLine, endLine, replacement };
  const defaults = {
    severity: 'high',
    category: 'bug',
    source: 'model',
    side: 'new',
    title: 'Wrong',
    body: 'It fails.',
  };
  const diffs = new Map([['a.js', hunks.map((hunk) => ({ ...hunk, heading: '' }))]]);
  return toIssues([{ ...defaults, path: 'a.js', startLine, endLine, fix, ...rest }], diffs)[0];
}

export const fileEntry = (path, disposition = 'reviewed', reason = null) => ({
  path,
  oldPath: null,
  class: 'important',
  additions: 1,
  deletions: 0,
  disposition,
  reason,
});

export function reviewWith(result = {}, review = {}) {
  const unset = [
    'error',
    'branch',
    'pr',
    'baseCommit',
    'headCommit',
    'description',
    'requestedBy',
    'decision',
    'origin',
    'progress',
  ];
  return Review.parse({
    ...Object.fromEntries(unset.map((name) => [name, null])),
    id: 'r1',
    state: 'approved',
    type: 'full',
    priority: 'normal',
    iteration: 1,
    repo: 'local/shop',
    createdAt: '2026-01-01T00:00:00Z',
    updatedAt: '2026-01-01T00:00:00Z',
    result: result && {
      assessment: 'approve',
      summary: 'A small change.',
      complete: true,
      filesReviewed: 1,
      filesSkipped: 0,
      linesChanged: 1,
      openIssues: 0,
      model: 'claude-sonnet-5-6',
      usage: { inputTokens: 10, outputTokens: 5, calls: 1, costCents: 12, capCents: 100, durationMs: 900 },
      issues: [],
      unconfirmed: [],
      newPatterns: [],
      principleViolations: [],
      edits: [],
      notes: [],
      files: [fileEntry('a.js')],
      filesCursor: null,
      issuesCursor: null,
      ...result,
    },
    ...review,
  });
}
