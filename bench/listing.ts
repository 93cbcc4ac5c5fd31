// npm run build && node scripts/run.mjs bench/listing.ts [--reviews 100000] [--runs 101] [--dist dist]
// Two real servers, one with 100 stored reviews and one with many, answer the same requests in turn.
import { deepStrictEqual } from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { openSqliteTable } from '../local/storage/sqlite-table.ts';
import { readPolicy } from '../shared/service/deployment/policy.ts';
import { covers } from '../shared/service/deployment/scope.ts';
import { KeyStore } from '../shared/service/store/key-store.ts';
import { SpendingStore } from '../shared/service/store/spending-store.ts';
import { KEY, startServer } from '../test/faults/load/server.ts';
import { seedReview } from '../test/faults/load/stored-reviews.ts';
import { percentile } from './load/figures.ts';

const { values } = parseArgs({
  options: {
    reviews: { type: 'string', default: '100000' },
    runs: { type: 'string', default: '101' },
    dist: { type: 'string', default: 'dist' },
  },
});
const PAGE = 20;
const COMMON_REPOS = 200;
const BUSY = 'example.com/acme/shop';
const RARE = { repo: 'example.com/attic/old', state: 'rejected', type: 'security' };

/**
 * Every case fills a page in both stores, so that the same amount is sent. The rare kind is the oldest 20 reviews, which
 * is the worst place for it.
 */
function kindOf(number: number) {
  if (number < PAGE) return RARE;
  if (number % 2 === 0) return { repo: BUSY, state: 'approved', type: 'full' };
  const repo = `example.com/acme/service${(number >> 1) % COMMON_REPOS}`;
  return { repo, state: number % 3 ? 'changes_requested' : 'approved', type: number % 5 ? 'full' : 'performance' };
}

const CASES = [
  { name: 'no filter' },
  { name: 'state', filter: { state: 'approved' } },
  { name: 'repo', filter: { repo: BUSY } },
  { name: 'type', filter: { type: 'full' } },
  { name: 'repo, state and type', filter: { repo: BUSY, state: 'approved', type: 'full' } },
  { name: 'rare state', filter: { state: RARE.state } },
  { name: 'rare repo', filter: { repo: RARE.repo } },
  { name: 'rare type', filter: { type: RARE.type } },
  { name: 'rare state and type', filter: { state: RARE.state, type: RARE.type } },
  { name: 'busy repo, no such state', filter: { repo: BUSY, state: 'cancelled' } },
  { name: 'key for one rare repo', scope: RARE.repo },
  { name: 'key for */attic/*', scope: '*/attic/*' },
  { name: 'key for all of acme', scope: 'example.com/acme/*' },
  { name: 'key for all of acme, type', scope: 'example.com/acme/*', filter: { type: 'full' } },
  { name: 'last page', isDeep: true },
  { name: 'last page, type', filter: { type: 'full' }, isDeep: true },
  { name: 'inbox', path: '/v1/diffs' },
  { name: 'inbox, key for one rare repo', path: '/v1/diffs', scope: RARE.repo },
  { name: 'usage', path: '/v1/usage' },
];

async function seed(home: string, count: number) {
  const table = openSqliteTable(join(home, 'winnow.db'));
  const stored = [];
  const began = Date.now() - count * 1000;
  for (let number = 0; number < count; number++) {
    const kind = kindOf(number);
    stored.push({ ...kind, id: (await seedReview(table, number, { ...kind, at: began + number * 1000 })).id });
    // libsql frees a statement's rows only between turns of the event loop.
    if (number % 100 === 0) await new Promise(setImmediate);
  }
  const spending = new SpendingStore(table, readPolicy({}));
  for (const repo of new Set(stored.map((review) => review.repo))) {
    for (const account of spending.accountsOf(repo)) await (await account.hold('call', { amount: 9e4, until: 0 }))(4e4);
  }
  const tokens = new Map([['**', KEY]]);
  for (const { scope } of CASES.filter(({ scope }) => scope)) {
    tokens.set(scope, (await new KeyStore(table).create({ name: 'bench', role: 'read', repos: scope })).token);
  }
  table.close();
  return { newestFirst: stored.reverse(), tokens };
}

async function timed<T>(work: () => Promise<T>): Promise<[number, T]> {
  const began = performance.now();
  const result = await work();
  return [performance.now() - began, result];
}

/** Checks the case's answer, and returns a function that repeats its request. */
async function prepare({ server, newestFirst, tokens }, { path = '/v1/reviews', filter = {}, scope = '**', isDeep }) {
  const get = async (query) => {
    const headers = { authorization: `Bearer ${tokens.get(scope)}` };
    const response = await fetch(`${server.url}${path}?${new URLSearchParams(query)}`, { headers });
    const text = await response.text();
    deepStrictEqual(response.status, 200, text);
    return text;
  };
  const wanted = newestFirst.filter(
    (review) => covers({ repos: scope }, review.repo) && Object.entries(filter).every(([by, is]) => review[by] === is),
  );
  const query = { ...filter };
  const skipped = isDeep ? wanted.length - PAGE : 0;
  for (let done = 0; done < skipped; done += 100) {
    query.cursor = JSON.parse(await get({ ...query, limit: Math.min(100, skipped - done) })).cursor;
  }
  const { reviews, items, repositories } = JSON.parse(await get(query));
  if (repositories) deepStrictEqual(repositories.length, new Set(wanted.map(({ repo }) => repo)).size);
  else {
    const ids = (reviews ?? items.map(({ review }) => review)).map(({ id }) => id);
    deepStrictEqual(
      ids,
      wanted.slice(skipped, skipped + PAGE).map(({ id }) => id),
    );
  }
  return () => get(query);
}

const row = (name: string, cells: (string | number)[]): void =>
  console.log(name.padEnd(32) + cells.map((cell) => (cell.toFixed?.(1) ?? cell).padStart(10)).join(''));

console.log(`Node ${process.version}, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}`);
const stores = [100, Number(values.reviews)].map((count) => ({
  count,
  home: mkdtempSync(join(tmpdir(), 'winnow-bench-')),
}));
try {
  for (const store of stores) Object.assign(store, await seed(store.home, store.count));
  row(
    'Median ms, by stored reviews',
    stores.map(({ count }) => String(count)),
  );

  const starts = stores.map(() => []);
  for (let run = 0; run < 6; run++) {
    for (const [index, store] of stores.entries()) {
      await store.server?.stop();
      const [ms, server] = await timed(() => startServer(resolve(values.dist, 'winnow.js'), store.home));
      store.server = server;
      starts[index].push(ms);
    }
  }
  row(
    'first start, building indexes',
    starts.map(([first]) => first),
  );
  row(
    'later starts',
    starts.map((times) => percentile(times.slice(1), 0.5)),
  );

  for (const one of CASES) {
    const requests = await Promise.all(stores.map((store) => prepare(store, one)));
    const times = requests.map(() => []);
    for (let run = 0; run < Number(values.runs); run++) {
      for (const [index, request] of requests.entries()) times[index].push((await timed(request))[0]);
    }
    row(
      one.name,
      times.map((all) => percentile(all, 0.5)),
    );
  }
  console.log('Every answer held exactly the reviews that it should.');
} finally {
  for (const { server, home } of stores) {
    await server?.stop();
    rmSync(home, { recursive: true, force: true });
  }
}
