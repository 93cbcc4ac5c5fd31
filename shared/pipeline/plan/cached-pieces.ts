import pMap from 'p-map';
import type { ResultCache } from '../../contracts/ports/result-cache.ts';
import type { Brief } from '../reviewer/brief.ts';
import { PieceCache } from '../reviewer/piece-cache.ts';
import { pieceKeys } from '../reviewer/piece-keys.ts';
import { PieceResult } from '../reviewer/piece-result.ts';
import type { ToolSources } from '../reviewer/tools.ts';
import type { Piece } from '../triage/pieces/piece.ts';

export type CacheLookup = (pieces: Piece[]) => Promise<{
  recalled: PieceResult[];
  toRead: Piece[];
  keys: ReadonlyMap<Piece, string>;
  /** The piece with what an earlier iteration read of it, if that one could not go on to check it. */
  resumed(piece: Piece): Piece;
}>;

/** Parts the pieces that an earlier iteration finished from the rest. The cache is asked once about each. */
export function cacheLookup(brief: Brief, results: ResultCache, sources: ToolSources): CacheLookup {
  const cache = new PieceCache(results, PieceResult, sources);
  const keys = new Map<Piece, string>();
  const known = new Map<Piece, PieceResult | undefined>();
  const isFinished = (piece: Piece): boolean => known.get(piece)?.unread === null;
  const resumed = (piece: Piece): Piece => {
    const { summary = null, changed = [], suspected } = known.get(piece) ?? {};
    return suspected ? { ...piece, reading: { summary, changed }, candidates: suspected } : piece;
  };
  return async (pieces) => {
    const unknown = pieces.filter((piece) => !keys.has(piece));
    const made = await pieceKeys(brief, unknown, await sources.snapshot());
    await pMap(
      unknown,
      async (piece, index) => {
        const key = made[index] as string;
        keys.set(piece, key);
        known.set(piece, await cache.get(key, [piece]));
      },
      { concurrency: 32 },
    );
    return {
      recalled: pieces.filter(isFinished).flatMap((piece) => known.get(piece) ?? []),
      toRead: pieces.filter((piece) => !isFinished(piece)),
      keys,
      resumed,
    };
  };
}
