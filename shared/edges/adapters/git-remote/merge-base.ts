import type { Commit, ObjectStore } from './object-store.ts';

export type MergeBase = { found: string } | 'none' | 'uncertain';

/**
 * In shallow history, a common ancestor may not be the best one: a newer one may be reachable only through commits
 * that were not fetched. So one is taken only when every line of history that is cut off lies behind it.
 */
export async function findMergeBase(store: ObjectStore, base: string, head: string): Promise<MergeBase> {
  const ofHead = await ancestry(store, head);
  if (ofHead.has(base)) return { found: base };
  const ofBase = await ancestry(store, base);
  if (ofBase.has(head)) return { found: head };

  const cutOff = [...ofHead, ...ofBase].filter((id) => !store.has(id));
  const commonIds = [...ofHead].filter((id) => ofBase.has(id));
  if (commonIds.length === 0) return cutOff.length === 0 ? 'none' : 'uncertain';
  const common: Commit[] = [];
  for (const id of commonIds) if (store.has(id)) common.push(await store.commit(id));
  const superseded = new Set(common.flatMap(({ parent }) => parent));
  if (commonIds.some((id) => !superseded.has(id) && !store.has(id))) return 'uncertain';

  const best = common.filter(({ id }) => !superseded.has(id));
  for (const { id } of best) {
    const behind = await ancestry(store, id);
    if (!cutOff.every((missing) => behind.has(missing))) return 'uncertain';
  }
  // After a criss-cross merge there are several, and git takes the newest.
  const [newest] = best.sort((a, b) => b.committer.timestamp - a.committer.timestamp);
  return newest ? { found: newest.id } : 'uncertain';
}

/** A commit and its ancestors, up to and with the first ones that were not fetched. */
export async function ancestry(store: ObjectStore, tip: string): Promise<Set<string>> {
  const reached = new Set([tip]);
  for (const id of reached) {
    if (store.has(id)) for (const parent of (await store.commit(id)).parent) reached.add(parent);
  }
  return reached;
}
