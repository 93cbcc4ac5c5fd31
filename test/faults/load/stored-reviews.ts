// Reviews written straight to a table, through the product's own stores.
import { join } from 'node:path';
import { openSqliteTable } from '../../../local/storage/sqlite-table.ts';
import { InboxStore } from '../../../shared/service/store/inbox-store.ts';
import { ReviewStore } from '../../../shared/service/store/review-store.ts';
import { scratchDir } from '../../support/scratch.ts';

const USAGE = { inputTokens: 9000, outputTokens: 700, calls: 3, costCents: 4, capCents: 50, durationMs: 20_000 };
const RESULT = {
  assessment: 'approve',
  summary: 'Totals now leave out void rows, and large sums are recorded for audit. '.repeat(4),
  complete: true,
  filesReviewed: 5,
  filesSkipped: 0,
  linesChanged: 45,
  openIssues: 0,
  model: 'claude-sonnet-5-6',
  usage: USAGE,
};

export const scratchTable = () => openSqliteTable(join(scratchDir(), 'winnow.db'));

export async function seedReview(table, number: number, { repo = 'acme/shop', type = 'full', state, at }) {
  const store = new ReviewStore({ table });
  const { id } = await store.submit([number], { repo, branch: `work-${number}`, pr: number + 1, type }, async () => ({
    source: { kind: 'upload', patch: 'a'.repeat(32) },
    baseCommit: 'b'.repeat(40),
    headCommit: 'c'.repeat(40),
    origin: null,
    priority: 'normal',
    description: 'Leave void rows out of the totals',
    requestedBy: null,
    options: {},
  }));
  const time = new Date(at).toISOString();
  const outcome = state === 'pending_review' ? {} : { startedAt: time, endedAt: time, result: RESULT };
  const review = await store.update(id, (stored) => ({
    ...stored,
    state,
    current: { ...stored.current, requestedAt: time, ...outcome },
  }));
  await new InboxStore(table).addNotice(review);
  return review;
}
