import pMap from 'p-map';
import type { Brief } from '../reviewer/brief.ts';
import { recallPiece } from '../reviewer/piece-cache.ts';
import type { PieceResult } from '../reviewer/piece-result.ts';
import { groundsChecker } from '../reviewer/tool-reads.ts';
import type { ToolSources } from '../reviewer/tools.ts';
import type { ResultCache } from '../store/result-cache.ts';
import type { Piece } from '../triage/piece.ts';

export type Recall = (pieces: Piece[]) => Promise<{ recalled: PieceResult[]; toRead: Piece[] }>;

/** Parts the pieces that an earlier iteration finished from the rest. The cache is asked once about each. */
export function recaller(brief: Brief, cache: ResultCache, sources: ToolSources): Recall {
  const stillHold = groundsChecker(sources);
  const known = new Map<Piece, PieceResult | undefined>();
  return async (pieces) => {
    await pMap(
      pieces.filter((piece) => !known.has(piece)),
      async (piece) => known.set(piece, await recallPiece(cache, brief, piece, stillHold)),
      { concurrency: 32 },
    );
    return {
      recalled: pieces.flatMap((piece) => known.get(piece) ?? []),
      toRead: pieces.filter((piece) => !known.get(piece)),
    };
  };
}
