import type { Table } from '../../../contracts/ports/ports.ts';
import { once } from '../../../core/base/once.ts';
import { bySeverity, type Issue } from '../../../core/review/issue.ts';
import type { DismissalEntry } from '../../../core/review/memory-entry.ts';
import type { Budget } from '../../budget/budget.ts';
import { type KeptIssue, MAX_KEPT_ISSUES, PastIssueStore } from '../past-issues.ts';
import type { Embedder } from './embedder.ts';
import { type Embed, paidEmbedder } from './paid-embedder.ts';
import { Ranking, YARDSTICKS } from './ranking.ts';
import { loadRecollections, type PastIssue } from './recollections.ts';
import { type Described, termsOf, wordingOf } from './terms.ts';
import { encodeVector } from './vectors.ts';

export type { PastIssue };

/** Both methods may spend, and a spender makes one call at a time: call neither while a model call is running. */
export interface Recall {
  /** For each query, the five nearest past issues of other reviews and the few dismissals that really resemble it. */
  similar(queries: Described[]): Promise<{ past: PastIssue[]; dismissals: DismissalEntry[] }[]>;
  /** Keeps this review's model-found issues, replacing what it kept before. */
  remember(issues: Issue[]): Promise<void>;
}

export interface RecallOptions {
  table: Table;
  repo: string;
  reviewId: string;
  embedder: Embedder | undefined;
  budget: Budget;
  signal: AbortSignal;
}

const PAST = { most: 5, leastScore: 0.2 };
/** A dismissal argues for dropping a candidate, so it must be nearer. bench/recall.ts measures both kinds of error. */
const DISMISSALS = { most: 3, leastScore: 0.4 };

export function openRecall(options: RecallOptions): Recall {
  const { table, repo, reviewId, embedder, budget, signal } = options;
  const embed: Embed = embedder ? paidEmbedder(embedder, budget, signal) : async () => [];
  const load = once(async () => {
    const items = await loadRecollections(options, embedder?.model);
    return { ranking: new Ranking(items), hasVectors: items.some(({ vector }) => vector) };
  });

  return {
    async similar(queries) {
      if (queries.length === 0) return [];
      const { ranking, hasVectors } = await load();
      const vectors = hasVectors ? await embed([...YARDSTICKS, ...queries.map(wordingOf)]) : [];
      const yardsticks = vectors.splice(0, YARDSTICKS.length);
      return queries.map((query, at) => {
        const near = ranking.near({ terms: termsOf(query), vector: vectors[at] }, yardsticks, PAST.leastScore);
        return {
          past: near.flatMap(({ item }) => item.past ?? []).slice(0, PAST.most),
          dismissals: near
            .filter(({ score }) => score >= DISMISSALS.leastScore)
            .flatMap(({ item }) => item.dismissal ?? [])
            .slice(0, DISMISSALS.most),
        };
      });
    },

    async remember(issues) {
      const store = new PastIssueStore(table, repo);
      const before = new Map((await store.of(reviewId)).map((issue) => [issue.id, issue]));
      const worst = issues.filter(({ source }) => source === 'model').sort(bySeverity);
      const entries = worst
        .slice(0, MAX_KEPT_ISSUES)
        .map((issue) => ({ kept: toKept(issue, before.get(issue.id)), wording: wordingOf(issue) }));
      if (embedder) {
        const lacking = entries.filter(({ kept }) => kept.vector?.model !== embedder.model);
        const vectors = await embed(lacking.map(({ wording }) => wording));
        for (const [at, { kept }] of lacking.entries()) {
          const vector = vectors[at];
          if (vector) kept.vector = { model: embedder.model, base64: encodeVector(vector) };
        }
      }
      await store.replace(
        reviewId,
        entries.map(({ kept }) => kept),
      );
    },
  };
}

/** An id names one problem however it is worded, so its vector is paid for once. */
function toKept(issue: Issue, before: KeptIssue | undefined): KeptIssue {
  const { id, path, symbol, category, title, status } = issue;
  return { id, path, symbol, category, title, status, terms: termsOf(issue).join(' '), vector: before?.vector };
}
