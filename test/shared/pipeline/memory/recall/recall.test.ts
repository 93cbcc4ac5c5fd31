import { createHttpEmbedder } from '../../../../../shared/edges/adapters/embeddings/http-embedder.ts';
import { readEmbeddingsSettings } from '../../../../../shared/edges/adapters/embeddings/settings.ts';
import { iterationBudget } from '../../../../../shared/pipeline/budget/budget.ts';
import { openLedger } from '../../../../../shared/pipeline/budget/ledger.ts';
import { MemoryStore } from '../../../../../shared/pipeline/memory/memory-store.ts';
import { PastIssueStore } from '../../../../../shared/pipeline/memory/past-issues.ts';
import { openRecall } from '../../../../../shared/pipeline/memory/recall/recall.ts';
import { termsIn } from '../../../../../shared/pipeline/memory/recall/terms.ts';
import { ReviewStore } from '../../../../../shared/service/store/review-store.ts';
import { openHarness, REPO } from '../../../../support/harness.ts';
import { serveJson } from './support.ts';

const issue = (id, path, title, body, more) => ({
  ...{ id, path, title, body, symbol: null, category: 'bug', severity: 'high', source: 'model', status: 'open' },
  ...more,
});
const MONEY = issue('money', 'src/tax.ts', 'Floating point for money', 'addPrices accumulates rounding errors.');
const LEAK = issue('leak', 'src/jobs.py', 'Handle leaks in load_manifest', 'It stays open if parsing raises.');
const LEAK_AGAIN = issue('', 'lib/read.ts', 'loadManifest leaks its handle', 'The parser may throw.');
const CENTS = issue('', 'ledger/sum.py', 'Currency amounts lose cents', 'Binary fractions drift.');
const UNRELATED = issue('', 'ui/menu.tsx', 'Menu ignores the keyboard', 'Arrow keys do nothing.');

/** Knows one meaning, and puts even unrelated texts at a cosine of 0.8, as some real models do. */
function embeddings({ input }) {
  const topicOf = (text) => (/money|cents/.test(text) ? 0 : 1 + (text.length % 60));
  const vectorOf = (text) => [2, ...Array.from({ length: 61 }, (_, at) => (at === topicOf(text) ? 1 : 0))];
  const data = input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse();
  return { body: { data, usage: { total_tokens: 10 } } };
}

async function setUp({ answer = embeddings, cap = 1e6 } = {}) {
  const harness = await openHarness();
  const { table } = harness.services;
  const { url, calls } = await serveJson(answer);
  const ledger = new ReviewStore(harness.services).ledger('any', 1);
  await ledger.create(openLedger({ cap, setAside: 0, needs: [], coldUntil: 0, filesDone: 0, filesTotal: 0 }));
  const faults = [];
  const endpoint = { url, price: 2, key: async () => 'dummy', logFault: ({ message }) => faults.push(message) };
  const open = (reviewId, model, repo = REPO) => {
    const embedder = model && createHttpEmbedder({ ...endpoint, model });
    const budget = iterationBudget(ledger, 0, []);
    return openRecall({ table, repo, reviewId, embedder, budget, signal: new AbortController().signal });
  };
  const dismiss = (dismissed) =>
    new MemoryStore(table, REPO).put({
      ...dismissed,
      ...{ kind: 'dismissal', createdAt: '', reviewId: 'a', reason: 'Known', by: null, principleId: null },
    });
  return { harness, store: new PastIssueStore(table, REPO), open, dismiss, calls, ledger, faults };
}

const ids = (results, kind = 'past') => results.map((result) => result[kind].map(({ id }) => id));

test.each([
  ['loadHTTPManifest', 'load_http_manifests'],
  ['validates queries', 'validation query'],
  ['dropped', 'dropping'],
])('%s and %s have the same terms', (one, other) => {
  expect(termsIn(one)).toEqual(termsIn(other));
});

test("terms recall only what is near, from the repository's other reviews", async () => {
  const { open } = await setUp();
  await open('a').remember([MONEY, LEAK, { ...LEAK, id: 'check', source: 'check' }]);

  expect(ids(await open('b').similar([LEAK_AGAIN, UNRELATED]))).toEqual([['leak'], []]);
  expect(ids(await open('a').similar([LEAK]))).toEqual([[]]);
  expect(ids(await open('b', undefined, 'another/repo').similar([LEAK]))).toEqual([[]]);
});

test('five are recalled at most, each once, and remembering replaces', async () => {
  const { open } = await setUp();
  const copies = [...'1234567'].map((id) => ({ ...LEAK, id }));
  await open('a').remember([MONEY]);
  for (const review of 'ab') await open(review).remember(copies);

  expect(ids(await open('c').similar([LEAK, MONEY]))).toEqual([[...'12345'], []]);
});

test('a dismissal is found from any review, and marks its past issue', async () => {
  const { open, dismiss } = await setUp();
  await open('a').remember([LEAK]);
  await dismiss(LEAK);

  expect(ids(await open('a').similar([LEAK_AGAIN, UNRELATED]), 'dismissals')).toEqual([['leak'], []]);
  expect((await open('b').similar([LEAK]))[0].past).toMatchObject([{ status: 'dismissed' }]);
});

test("embeddings find what shares no word, with one model's vectors only", async () => {
  const { open, dismiss } = await setUp();
  await open('a', 'm').remember([MONEY, LEAK]);
  await dismiss(MONEY);

  const found = await open('b', 'm').similar([CENTS, UNRELATED]);

  expect(ids(found)).toEqual([['money'], []]);
  expect(ids(found, 'dismissals')).toEqual([['money'], []]);
  expect(ids(await open('b', 'other').similar([CENTS]))).toEqual([[]]);
});

test('a vector is paid for once, from the ledger', async () => {
  const { open, calls, ledger } = await setUp();

  await open('a', 'm').remember([MONEY]);
  await open('a', 'm').remember([MONEY]);

  expect(calls).toMatchObject([{ model: 'm', headers: { authorization: 'Bearer dummy' } }]);
  expect(await ledger.read()).toMatchObject({ spent: 20, calls: 1 });
});

test('what the cap cannot afford is not sent', async () => {
  const { open, calls } = await setUp({ cap: 50 });

  await open('a', 'm').remember([LEAK]);

  expect(ids(await open('b', 'm').similar([LEAK_AGAIN]))).toEqual([['leak']]);
  expect(calls).toEqual([]);
});

test.each([
  ['a rejection', { status: 401, body: 'bad key dummy' }, false],
  ['a server error', { status: 500, body: '' }, true],
  ['a redirect', { status: 307, headers: { location: '/elsewhere' }, body: '' }, true],
  ['too few vectors', { body: { data: [{ embedding: [1] }] } }, true],
  ['no vectors', { body: { data: 'none' } }, true],
])('after %s, terms serve and no further call is made', async (_, failure, billed) => {
  const { open, calls, ledger, faults } = await setUp({ answer: (sent, n) => (n === 1 ? embeddings(sent) : failure) });
  await open('a', 'm').remember([LEAK]);
  const recall = open('b', 'm');

  expect(ids(await recall.similar([LEAK_AGAIN]))).toEqual([['leak']]);
  await recall.remember([MONEY]);

  expect(calls).toHaveLength(2);
  expect((await ledger.read()).spent > 20).toBe(billed);
  expect(faults).toEqual([expect.not.stringContaining('dummy')]);
});

test('a row is bounded, and keeps the worst issues', async () => {
  const { open, store } = await setUp();
  const minor = Array.from({ length: 150 }, (_, at) => ({
    ...LEAK,
    id: `${at}`,
    severity: 'low',
    path: 'p'.repeat(4000),
  }));

  await open('a').remember([...minor, MONEY]);

  const kept = await store.of('a');
  expect(kept[0].id).toBe('money');
  expect(kept.length).toBeLessThan(100);
});

test('deleting a review removes its issues, and a sweep removes a late write', async () => {
  const { harness, open, store } = await setUp();
  const { id } = await harness.review('--- a/a.ts\n+++ b/a.ts\n@@ -1 +1 @@\n-a(1);\n+a(2);\n');
  const reviews = new ReviewStore(harness.services);

  for (const remove of [() => reviews.delete(id), () => reviews.sweep(id)]) {
    await open(id).remember([LEAK]);
    expect(await store.of(id)).toHaveLength(1);
    await remove();
    expect(await store.of(id)).toEqual([]);
  }
});

describe('settings', () => {
  const read = (url, price) =>
    readEmbeddingsSettings({
      WINNOW_EMBEDDINGS_URL: url,
      WINNOW_EMBEDDINGS_MODEL: 'm',
      WINNOW_EMBEDDINGS_PRICE: price,
    });

  test.each(['http://a.test/v1', 'http://a.test/v1/', 'http://a.test/v1/embeddings'])('take %s', (url) => {
    expect(read(url, '0')).toEqual({ url: 'http://a.test/v1/embeddings', model: 'm', price: 0 });
  });

  test.each([
    ['http://a.test', '', 'need WINNOW_EMBEDDINGS_PRICE'],
    ['http://a.test', '-1', 'WINNOW_EMBEDDINGS_PRICE must'],
    ['http://me:pw@a.test', '0', 'WINNOW_EMBEDDINGS_URL must'],
  ])('refuse %s at a price of %j', (url, price, message) => {
    expect(() => read(url, price)).toThrow(message);
  });
});
