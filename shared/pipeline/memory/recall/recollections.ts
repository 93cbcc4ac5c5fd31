import type { Table } from '../../../contracts/ports/ports.ts';
import type { DismissalEntry } from '../../../core/review/memory-entry.ts';
import { MemoryStore } from '../memory-store.ts';
import { type KeptIssue, PastIssueStore } from '../past-issues.ts';
import type { Comparable } from './ranking.ts';
import { termsOf } from './terms.ts';
import { decodeVector } from './vectors.ts';

export type PastIssue = Pick<KeptIssue, 'id' | 'path' | 'symbol' | 'category' | 'title' | 'status'>;

/** One issue, however many reviews found it. */
export interface Recollection extends Comparable {
  /** Undefined unless another review found it. */
  past: PastIssue | undefined;
  dismissal: DismissalEntry | undefined;
}

/** @param model Vectors of any other model are left out. */
export async function loadRecollections(
  { table, repo, reviewId }: { table: Table; repo: string; reviewId: string },
  model: string | undefined,
): Promise<Recollection[]> {
  const [reviews, dismissals] = await Promise.all([
    new PastIssueStore(table, repo).all(),
    new MemoryStore(table, repo).all('dismissal'),
  ]);
  const byId = new Map<string, Recollection>(
    dismissals.map((dismissal) => [
      dismissal.id,
      { terms: termsOf(dismissal), vector: undefined, past: undefined, dismissal },
    ]),
  );
  for (const review of reviews) {
    const isOwn = review.reviewId === reviewId;
    for (const { id, path, symbol, category, title, status, terms, vector } of review.issues) {
      const known = byId.get(id) ?? {
        terms: terms.split(' '),
        vector: undefined,
        past: undefined,
        dismissal: undefined,
      };
      if (vector && vector.model === model) known.vector ??= decodeVector(vector.base64);
      if (!isOwn) known.past ??= { id, path, symbol, category, title, status: known.dismissal ? 'dismissed' : status };
      byId.set(id, known);
    }
  }
  return [...byId.values()].filter(({ past, dismissal }) => past || dismissal);
}
