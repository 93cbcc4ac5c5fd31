import type * as z from 'zod';
import type { ReviewSubject } from '../../core/review/record.ts';
import type { Submission } from '../../core/review/submission.ts';
import { repoKey, SOURCE_RETENTION_DAYS } from './blob-keys.ts';
import { MAX_ROW_BYTES, type Table } from './ports.ts';
import { queryAll } from './query-all.ts';
import { StoredRow } from './stored-row.ts';

const writtenBy = (reviewId: string): string => `cached-by#${reviewId}`;

/** A repository's finished model work. An entry expires, and goes when the review that wrote it is deleted. */
export class ResultCache {
  constructor(
    private readonly table: Table,
    private readonly repo: string,
    private readonly scope = '',
  ) {}

  get<T>(key: string, schema: z.ZodType<T>): Promise<T | undefined> {
    return this.row(key, schema, '').read();
  }

  async put<T>(key: string, schema: z.ZodType<T>, value: T, reviewId: string): Promise<void> {
    if (Buffer.byteLength(JSON.stringify(value)) > MAX_ROW_BYTES - 100) return;
    await this.row(key, schema, reviewId).update(() => value);
  }

  private row<T>(key: string, schema: z.ZodType<T>, reviewId: string): StoredRow<T> {
    return new StoredRow(
      this.table,
      { pk: `cache#${repoKey(this.repo)}#${this.scope}${key}`, sk: 'entry' },
      schema,
      () => ({
        indexes: { recent: { pk: writtenBy(reviewId), sk: key } },
        expiresAt: Date.now() + SOURCE_RETENTION_DAYS * 86_400_000,
      }),
    );
  }
}

/**
 * A result can be steered by what was read with it, such as a description or another file. So a pull request shares
 * results with no other review, and what is posted on it rests on nothing that a caller sent under its number.
 */
export function cacheFor(
  table: Table,
  { repo, pr }: Pick<ReviewSubject, 'repo' | 'pr'>,
  { link }: Pick<Submission, 'link'>,
): ResultCache {
  return new ResultCache(table, repo, pr === null ? '' : `${link ? 'linked' : 'pr'}-${pr}-`);
}

export async function removeCachedBy(table: Table, reviewId: string): Promise<void> {
  await table.delete(await queryAll(table, { index: 'recent', pk: writtenBy(reviewId) }));
}
