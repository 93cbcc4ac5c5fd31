import { WinnowError } from '../../../core/base/errors.ts';
import { collectHistory, type History } from '../../../core/snapshot/history.ts';
import { ancestry } from './merge-base.ts';
import type { Commit, ObjectStore } from './object-store.ts';
import { detectRenames } from './renames.ts';
import { compareTrees } from './trees.ts';
import { writePatch } from './write-patch.ts';

/** What the head has and the base lacks, newest first and without merges. Undefined if too little is fetched to tell. */
export async function findOwnCommits(store: ObjectStore, base: string, head: string): Promise<Commit[] | undefined> {
  const ofBase = await ancestry(store, base);
  const isBaseWhole = [...ofBase].every((id) => store.has(id));
  const own = new Map<string, Commit>();
  const waiting = [head];
  for (let id = waiting.at(-1); id; id = waiting.at(-1)) {
    if (ofBase.has(id) || own.has(id)) {
      waiting.pop();
      continue;
    }
    const commit = store.has(id) ? await store.commit(id) : undefined;
    // A line that never meets the base may have run into a part of it that is not fetched.
    if (!commit || (commit.parent.length === 0 && !isBaseWhole)) return undefined;
    if (!commit.parent.every((parent) => store.has(parent))) return undefined;
    const unseen = commit.parent.filter((parent) => !ofBase.has(parent) && !own.has(parent));
    if (unseen.length === 0) own.set(id, commit);
    waiting.push(...unseen);
  }
  return [...own.values()].filter(({ parent }) => parent.length < 2).reverse();
}

export async function readFetchedHistory(
  store: ObjectStore,
  own: Commit[] | undefined,
  atHead: ReadonlySet<string>,
): Promise<History> {
  if (!own) return { series: new Uint8Array(), isCut: true };
  const patchOf = async (id: string): Promise<Buffer | undefined> => {
    const { tree, parent } = await store.commit(id);
    const before = parent[0] && (await store.commit(parent[0])).tree;
    try {
      const changes = await detectRenames(store, await compareTrees(store, before, tree));
      return await writePatch(
        store,
        changes.filter(({ after }) => after && !atHead.has(after.id)),
      );
    } catch (error) {
      if (error instanceof WinnowError && error.code === 'too_large') return undefined;
      throw error;
    }
  };
  return collectHistory(
    own.map(({ id }) => id),
    patchOf,
    atHead,
  );
}
