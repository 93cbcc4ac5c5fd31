import type { Snapshot, SnapshotSide } from './snapshot.ts';

/** The snapshot with these files at hand, since reading them one at a time would start git for each. */
export async function preloaded(snapshot: Snapshot, paths: Record<SnapshotSide, string[]>): Promise<Snapshot> {
  if (paths.head.length === 0) return snapshot;
  const [base, head] = await Promise.all([snapshot.read('base', paths.base), snapshot.read('head', paths.head)]);
  return {
    ...snapshot,
    async read(side, wanted) {
      if (!wanted.every((path) => paths[side].includes(path))) return snapshot.read(side, wanted);
      return new Map([...{ base, head }[side]].filter(([path]) => wanted.includes(path)));
    },
  };
}
