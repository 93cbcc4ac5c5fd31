import type { WinnowClient } from '../../shared/api/client.ts';
import { MEMORY_EXPORT_VERSION } from '../../shared/api/memory-requests.ts';
import type { Review } from '../../shared/api/responses.ts';
import { openIssues } from '../../shared/report/verdict.ts';
import type { Issue } from '../../shared/review/issue.ts';
import type { History } from './read-history.ts';

/** As a stored result has them: open, with dismissals laid over from memory. None is new in this iteration. */
export function earlierIssuesOf({ issues }: History): Issue[] {
  return issues.map(({ dismissal: _, ...issue }) => ({ ...issue, status: 'open', since: 0 }));
}

/** Comes before the review, which only then knows that a dismissal was of the old code and not of what replaces it. */
export async function rememberDismissals(
  client: WinnowClient,
  repo: string,
  number: number,
  { issues, dismissals }: History,
): Promise<void> {
  if (dismissals.size === 0) return;
  const known = new Set((await client.memory(repo, 'dismissal')).map(({ id }) => id));
  const entries = issues.flatMap(({ id, path, symbol, category, severity, title, body }) => {
    const note = dismissals.get(id);
    if (!note || known.has(id)) return [];
    const origin = { reviewId: `pr-${number}`, by: note.by, reason: note.reason, principleId: null };
    return [{ kind: 'dismissal' as const, id, path, symbol, category, severity, title, body, ...origin }];
  });
  if (entries.length > 0) await client.importMemory(repo, { version: MEMORY_EXPORT_VERSION, entries });
}

export async function applyDecisions(
  client: WinnowClient,
  ended: Review,
  { dismissals, approval }: History,
): Promise<Review> {
  let review = ended;
  // These are issues for which the summary's marker had no room.
  for (const { id } of openIssues(ended.result?.issues ?? [])) {
    const note = dismissals.get(id);
    if (!note) continue;
    const change = { status: 'dismissed', by: note.by ?? undefined, reason: note.reason ?? undefined } as const;
    review = await client.changeIssue(review.id, id, change);
  }
  if (!approval || review.state !== 'changes_requested') return review;
  return client.approve(review.id, { ...approval, iteration: review.iteration });
}
