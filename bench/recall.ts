// Recall's quality and speed: node scripts/run.mjs bench/recall.ts. Set WINNOW_EMBEDDINGS_* to compare embeddings too.
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openSqliteTable } from '../local/storage/sqlite-table.ts';
import { createHttpEmbedder } from '../shared/edges/adapters/embeddings/http-embedder.ts';
import { readEmbeddingsSettings } from '../shared/edges/adapters/embeddings/settings.ts';
import { MemoryStore } from '../shared/pipeline/memory/memory-store.ts';
import { openRecall } from '../shared/pipeline/memory/recall/recall.ts';
import { wordingOf } from '../shared/pipeline/memory/recall/terms.ts';
import { cosine, quantize } from '../shared/pipeline/memory/recall/vectors.ts';
import { distractors, PAIRS } from './recall-cases.ts';

const folder = mkdtempSync(join(tmpdir(), 'winnow-recall-'));
const table = openSqliteTable(join(folder, 'winnow.db'));
const signal = new AbortController().signal;
const budget = { reserve: async () => ({ amount: 0, settle: async () => undefined }) };
const open = (repo, reviewId, embedder) => openRecall({ table, repo, reviewId, embedder, budget, signal });
const asIssue = (described, id) => ({
  ...described,
  id,
  symbol: null,
  severity: 'high',
  source: 'model',
  status: 'open',
});
const ISSUES = [...PAIRS.map(({ issue }) => issue), ...distractors(400)].map((issue, at) => asIssue(issue, `${at}`));
const QUERIES = PAIRS.map(({ query }) => query);

async function keep(repo, issues, embedder) {
  for (let at = 0; at < issues.length; at += 5) await open(repo, `r${at}`, embedder).remember(issues.slice(at, at + 5));
}

/** @param rankings For each query, the ids found, nearest first. */
function recallAt(rankings) {
  const share = (kind, depth) => {
    const hits = PAIRS.flatMap((pair, at) =>
      pair.kind === kind ? [rankings[at].slice(0, depth).includes(`${at}`)] : [],
    );
    return `${hits.filter(Boolean).length}/${hits.length}`;
  };
  return Object.fromEntries(['names', 'words'].flatMap((kind) => [1, 5].map((n) => [`${kind}@${n}`, share(kind, n)])));
}

/** Every pair's issue is dismissed, so any dismissal but a query's own is an unrelated one. */
async function quality(repo, embedder) {
  await keep(repo, ISSUES, embedder);
  for (const issue of ISSUES.slice(0, PAIRS.length)) {
    const note = { kind: 'dismissal', createdAt: '', reviewId: '', reason: null, by: null, principleId: null };
    await new MemoryStore(table, repo).put({ ...issue, ...note });
  }
  const found = await open(repo, 'new', embedder).similar(QUERIES);
  const unrelated = await open(repo, 'new', embedder).similar(distractors(64));
  const count = (results, matches) =>
    `${results.filter(({ dismissals }, at) => dismissals.some(({ id }) => matches(id, `${at}`))).length}/${results.length}`;
  return {
    ...recallAt(found.map(({ past }) => past.map(({ id }) => id))),
    'own dismissal': count(found, (id, own) => id === own),
    "another's": count(found, (id, own) => id !== own),
    'unrelated query gets one': count(unrelated, () => true),
  };
}

/** The product never ranks by vectors alone, so this is the plain cosine, with no threshold. */
async function vectorsAlone(embedder) {
  const vectorOf = async (text) => quantize((await embedder.embed([wordingOf(text)], signal)).vectors[0]);
  const [known, rankings] = [[], []];
  for (const issue of ISSUES) known.push({ id: issue.id, vector: await vectorOf(issue) });
  for (const query of QUERIES) {
    const asked = await vectorOf(query);
    const scored = known.map(({ id, vector }) => ({ id, score: cosine(asked, vector) }));
    rankings.push(scored.sort((a, b) => b.score - a.score).map(({ id }) => id));
  }
  return recallAt(rankings);
}

/** Random vectors cost the same to compare as real ones, and keep the endpoint's time out. */
async function speed(dimensions) {
  const embed = async (texts) => ({ vectors: texts.map(() => [...new Int8Array(randomBytes(dimensions))]), tokens: 1 });
  const embedder = dimensions ? { model: 'random', price: 0, embed } : undefined;
  const repo = `speed-${dimensions}`;
  const issues = Array.from({ length: 10_000 }, (_, at) => {
    const [issue, other] = [ISSUES[at % ISSUES.length], ISSUES[(at * 7) % ISSUES.length]];
    return { ...issue, id: `${at}`, body: `${issue.body} ${other.body} See helper${at}.` };
  });
  await keep(repo, issues, embedder);
  const recall = open(repo, 'new', embedder);
  const times = [];
  for (const query of QUERIES) {
    const [start, cpu] = [performance.now(), process.cpuUsage()];
    await recall.similar([query]);
    const { user, system } = process.cpuUsage(cpu);
    times.push({ wall: Math.round(performance.now() - start), cpu: Math.round((user + system) / 1000) });
  }
  const [cold, ...warm] = times;
  const walls = warm.map(({ wall }) => wall).sort((a, b) => a - b);
  return {
    'cold ms': cold.wall,
    'cold CPU ms': cold.cpu,
    'median ms': walls[walls.length >> 1],
    'worst ms': walls.at(-1),
  };
}

try {
  const settings = readEmbeddingsSettings(process.env);
  const rows = { terms: await quality('terms', undefined) };
  if (settings) {
    const logFault = (error) => {
      throw new Error(error.message);
    };
    const embedder = createHttpEmbedder({ ...settings, key: async () => process.env.WINNOW_EMBEDDINGS_KEY, logFault });
    Object.assign(rows, { embeddings: await vectorsAlone(embedder), both: await quality('both', embedder) });
  }
  console.log(
    `${PAIRS.length} model-written paraphrases among ${ISSUES.length} issues; ${settings?.model ?? 'no model'}`,
  );
  console.table(rows);
  if (!process.argv.includes('--quality')) {
    console.log('One query among 10,000 past issues in 2,000 reviews. Cold includes loading them from SQLite.');
    console.table({ terms: await speed(0), '384 dimensions': await speed(384), '1,536 dimensions': await speed(1536) });
  }
} finally {
  table.close();
  rmSync(folder, { recursive: true });
}
