import * as z from 'zod';
import { repoKey } from '../../contracts/ports/blob-keys.ts';
import { type Key, MAX_ROW_BYTES, type Table } from '../../contracts/ports/ports.ts';
import { queryAll } from '../../contracts/ports/query-all.ts';
import { decodeStored, StoredRow } from '../../contracts/ports/stored-row.ts';
import { WinnowError } from '../../core/base/errors.ts';
import { Issue } from '../../core/review/issue.ts';

export const MAX_KEPT_ISSUES = 100;
const KEPT_MS = 365 * 86_400_000;

const KeptIssue = z.object({
  ...Issue.pick({ id: true, path: true, symbol: true, category: true, title: true, status: true }).shape,
  /** Separated by spaces. They stand in for the body, and save splitting it at every load. */
  terms: z.string(),
  vector: z.object({ model: z.string(), base64: z.string() }).optional(),
});
export type KeptIssue = z.infer<typeof KeptIssue>;

const PastReview = z.object({ keptAt: z.number(), issues: z.array(KeptIssue) });
type PastReview = z.infer<typeof PastReview>;

const partition = (keyOfRepo: string): string => `past#${keyOfRepo}`;

export function pastIssuesKey(keyOfRepo: string, reviewId: string): Key {
  return { pk: partition(keyOfRepo), sk: reviewId };
}

/** What a repository's reviews found, in one row for each review. */
export class PastIssueStore {
  constructor(
    private readonly table: Table,
    private readonly repo: string,
  ) {}

  /** Newest first. */
  async all(): Promise<(PastReview & { reviewId: string })[]> {
    const rows = await queryAll(this.table, { pk: partition(repoKey(this.repo)) });
    return rows
      .flatMap(({ sk, data }) => readable(data).map((review) => ({ ...review, reviewId: sk })))
      .filter(({ keptAt }) => keptAt + KEPT_MS > Date.now())
      .sort((a, b) => b.keptAt - a.keptAt);
  }

  async of(reviewId: string): Promise<KeptIssue[]> {
    return (await this.row(reviewId).read())?.issues ?? [];
  }

  /** @param issues Most important first, since those past the row's size are left out. */
  async replace(reviewId: string, issues: KeptIssue[]): Promise<void> {
    let room = MAX_ROW_BYTES - 100;
    const fitting = issues.filter((issue) => {
      room -= Buffer.byteLength(JSON.stringify(issue)) + 1;
      return room >= 0;
    });
    await this.row(reviewId).update((before) =>
      before || fitting.length > 0 ? { keptAt: Date.now(), issues: fitting } : undefined,
    );
  }

  private row(reviewId: string): StoredRow<PastReview> {
    return new StoredRow(this.table, pastIssuesKey(repoKey(this.repo), reviewId), PastReview, ({ keptAt }) => ({
      expiresAt: keptAt + KEPT_MS,
    }));
  }
}

/** Past issues only advise, so one review's damaged row must not fail every other review for a year. */
function readable(data: unknown): PastReview[] {
  try {
    return [decodeStored(PastReview, data)];
  } catch (error) {
    if (error instanceof WinnowError && error.code === 'damaged_record') return [];
    throw error;
  }
}
