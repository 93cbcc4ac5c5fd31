// SQLite's indexed search against the plain definition of each filter, and against the scan that DynamoDB uses.
import { beforeAll, expect, test } from '@jest/globals';
import { DEFAULT_RECIPIENT } from '../../../shared/core/review/sent-diff.ts';
import { covers, scopePrefix } from '../../../shared/service/deployment/scope.ts';
import { InboxStore } from '../../../shared/service/store/inbox-store.ts';
import { ReviewStore } from '../../../shared/service/store/review-store.ts';
import { scratchTable, seedReview } from './stored-reviews.ts';

const REPOS = ['acme/shop', 'acme/shop2', 'acme/a/shop', 'other/shop', `é/日本 "it's" \\ 😀`, '123', 'null'];
const STATES = ['approved', 'changes_requested', 'rejected'];
const TYPES = ['full', 'security', 'full', 'performance'];
const SCOPES = ['**', 'acme/*', 'acme/shop', '**/shop', 'é/*', '123', 'nobody/*'];

const table = scratchTable();
const newestFirst = [];
beforeAll(async () => {
  for (let n = 0; n < 120; n++) {
    const kind = { repo: REPOS[n % 7], state: STATES[n % 3], type: TYPES[n % 4] };
    // Some share a millisecond.
    newestFirst.push(await seedReview(table, n, { ...kind, at: 1000 * Math.floor(Date.now() / 1000 - 500 + n / 2) }));
    // Half are indexed as they are written, and half when the indexes are built.
    if (n === 60) await new ReviewStore({ table }).list({ type: 'full', limit: 1 }, () => true);
  }
  const keyOf = ({ id, current }) => current.requestedAt + id;
  newestFirst.sort((a, b) => (keyOf(a) < keyOf(b) ? 1 : -1));
});

async function allPages(page): Promise<string[]> {
  const ids = [];
  let cursor: string | undefined;
  do {
    const { reviews, entries, cursor: next } = await page(cursor);
    ids.push(...(reviews ?? entries).map(({ id }) => id));
    cursor = next ?? undefined;
  } while (cursor);
  return ids;
}

test.each(SCOPES)('a key for %s gets the same reviews and notices with and without the indexes', async (repos) => {
  const isVisible = (repo: string) => covers({ repos }, repo);
  const visible = newestFirst.filter(({ repo }) => isVisible(repo));
  const filters = [undefined, 'acme/shop', REPOS[4]].flatMap((repo) =>
    [undefined, 'rejected'].flatMap((state) => [undefined, 'security'].map((type) => ({ repo, state, type }))),
  );
  for (const used of [table, { ...table, search: undefined }]) {
    for (const filter of filters) {
      const wanted = visible.filter((review) => Object.entries(filter).every(([by, is]) => !is || review[by] === is));
      const ids = await allPages((cursor) =>
        new ReviewStore({ table: used }).list({ ...filter, limit: 7, cursor }, isVisible, scopePrefix({ repos })),
      );
      expect({ filter, ids }).toEqual({ filter, ids: wanted.map(({ id }) => id) });
    }
    const notices = await allPages((cursor) =>
      new InboxStore(used).list({ to: DEFAULT_RECIPIENT, limit: 7, cursor }, isVisible, scopePrefix({ repos })),
    );
    expect(notices).toEqual(visible.map(({ id }) => id));
  }
});

test('a rare match is on the first page, however many newer reviews do not match', async () => {
  const own = scratchTable();
  const rare = await seedReview(own, 0, { type: 'security', state: 'approved', at: 0 });
  for (let n = 1; n < 60; n++) await seedReview(own, n, { state: 'approved', at: n });
  const page = await new ReviewStore({ table: own }).list({ type: 'security', limit: 1 }, () => true);
  expect(page).toEqual({ reviews: [rare], cursor: null });
});

test("one search's cursor is refused by another", async () => {
  const store = new ReviewStore({ table });
  const { cursor } = await store.list({ type: 'full', limit: 1 }, () => true);
  await expect(store.list({ type: 'security', limit: 1, cursor }, () => true)).rejects.toThrow('does not belong');
});
