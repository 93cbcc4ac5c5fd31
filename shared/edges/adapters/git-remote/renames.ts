import { groupBy } from '../../../core/base/group-by.ts';
import { nameOf } from '../../../core/diff/paths.ts';
import type { ObjectStore } from './object-store.ts';
import { type Fingerprint, fingerprintOf, similarityOf } from './similarity.ts';
import { type Change, type Entry, isRegular } from './trees.ts';

// These three are git's defaults.
const MIN_SIMILARITY = 0.5;
const MIN_NAMESAKE_SIMILARITY = 0.75;
const MAX_PAIRS = 1000 * 1000;
// Past these, a renamed file is shown as deleted and added, and so is reviewed whole.
const MAX_COMPARED_BYTES = 128 * 2 ** 20;
const MAX_COMPARED_SPANS = 1e9;
const CANDIDATES_PER_FILE = 4;

/** Pairs deleted files with added ones: identical ones first, then those that kept their name, then any. */
export async function detectRenames(store: ObjectStore, changes: Change[]): Promise<Change[]> {
  const finder = new RenameFinder(store, changes);
  finder.pairIdentical();
  await finder.pairNamesakes();
  await finder.pairSimilar();
  return [
    ...changes.filter(({ before, after }) => before && after),
    ...finder.renames,
    ...[...finder.deleted].map((before) => ({ before })),
    ...[...finder.added].map((after) => ({ after })),
  ];
}

class RenameFinder {
  readonly renames: Change[] = [];
  readonly deleted: Set<Entry>;
  readonly added: Set<Entry>;
  private readonly fingerprints = new Map<string, Fingerprint>();
  private bytesLeft = MAX_COMPARED_BYTES;
  private spansLeft = MAX_COMPARED_SPANS;

  constructor(
    private readonly store: ObjectStore,
    changes: Change[],
  ) {
    this.deleted = new Set(changes.flatMap(({ before, after }) => (before && !after ? [before] : [])));
    this.added = new Set(changes.flatMap(({ before, after }) => (after && !before ? [after] : [])));
  }

  pairIdentical(): void {
    const contentOf = (entry: Entry): string => (isRegular(entry) ? entry.id : entry.id + entry.mode);
    const byContent = groupBy(this.deleted, contentOf);
    for (const after of this.added) {
      const sources = byContent.get(contentOf(after)) ?? [];
      const namesake = sources.slice(0, 100).findIndex((before) => isNamesake(before, after));
      const [before] = sources.splice(Math.max(namesake, 0), 1);
      if (before) this.pair(before, after, 1);
    }
  }

  async pairNamesakes(): Promise<void> {
    const sources = groupBy(this.deleted, ({ path }) => nameOf(path));
    for (const [name, [after, rival]] of groupBy(this.added, ({ path }) => nameOf(path))) {
      const [before, rivalSource] = sources.get(name) ?? [];
      if (!before || !after || rival || rivalSource) continue;
      await this.load([before, after]);
      const similarity = this.compare(before, after);
      if (similarity >= MIN_NAMESAKE_SIMILARITY) this.pair(before, after, similarity);
    }
  }

  async pairSimilar(): Promise<void> {
    const pairs = this.deleted.size * this.added.size;
    if (pairs === 0 || pairs > MAX_PAIRS) return;
    const sources = [...this.deleted];
    await this.load([...sources, ...this.added]);
    const candidates = [...this.added].flatMap((after) =>
      sources
        .map((before) => ({ before, after, similarity: this.compare(before, after) }))
        .filter(({ similarity }) => similarity >= MIN_SIMILARITY)
        .sort(bestFirst)
        .slice(0, CANDIDATES_PER_FILE),
    );
    for (const { before, after, similarity } of candidates.sort(bestFirst)) {
      if (this.deleted.has(before) && this.added.has(after)) this.pair(before, after, similarity);
    }
  }

  private pair(before: Entry, after: Entry, similarity: number): void {
    this.deleted.delete(before);
    this.added.delete(after);
    this.renames.push({ before, after, similarity: Math.floor(similarity * 100) });
  }

  private async load(entries: Entry[]): Promise<void> {
    for (const { id } of entries.filter(isRegular)) {
      if (this.fingerprints.has(id) || this.bytesLeft < 0) continue;
      const bytes = await this.store.read(id);
      this.bytesLeft -= bytes.length;
      if (this.bytesLeft >= 0) this.fingerprints.set(id, fingerprintOf(bytes));
    }
  }

  private compare(before: Entry, after: Entry): number {
    const a = this.fingerprints.get(before.id);
    const b = this.fingerprints.get(after.id);
    if (!a || !b || !isRegular(before) || !isRegular(after) || this.spansLeft < 0) return 0;
    if (Math.min(a.size, b.size) < Math.max(a.size, b.size) * MIN_SIMILARITY) return 0;
    this.spansLeft -= a.hashes.length + b.hashes.length;
    return similarityOf(a, b);
  }
}

function bestFirst(a: Required<Change>, b: Required<Change>): number {
  return a.similarity === b.similarity
    ? Number(isNamesake(b.before, b.after)) - Number(isNamesake(a.before, a.after))
    : b.similarity - a.similarity;
}

function isNamesake(a: Entry, b: Entry): boolean {
  return nameOf(a.path) === nameOf(b.path);
}
