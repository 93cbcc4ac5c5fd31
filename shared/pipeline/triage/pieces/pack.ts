import { type Piece, pieceSize } from './piece.ts';
import { type Group, groupRelated } from './related.ts';

export const MAX_PACK_FILES = 60;
const MAX_PACK_EXCERPTS = 100;
/** How many of the latest units may still take a group. The bound keeps packing linear. */
const OPEN_UNITS = 3;

type Fits = (size: number, count: number) => boolean;

/** Groups pieces, given riskiest first, into units, also riskiest first. Each call has a large fixed cost, so into few. */
export function packUnits(pieces: Piece[], unitChars: number): Piece[][] {
  const fits: Fits = (size, count) => size <= unitChars && count <= MAX_PACK_FILES;
  const ranks = new Map(pieces.map((piece, rank) => [piece, rank]));
  const byRank = (a: Piece, b: Piece): number => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0);
  return packInOrder(groupRelated(pieces, fits), fits).map((unit) => unit.sort(byRank));
}

/** Packs the small pieces of a folded change in the order given, which puts the examples early. */
export function packExcerpts(pieces: Piece[], unitChars: number): Piece[][] {
  return packInOrder(
    pieces.map((piece) => ({ pieces: [piece], size: pieceSize(piece) })),
    (size, count) => size <= unitChars && count <= MAX_PACK_EXCERPTS,
  );
}

function packInOrder(groups: Group[], fits: Fits): Piece[][] {
  const units: Group[] = [];
  for (const { pieces, size } of groups) {
    const unit = units.slice(-OPEN_UNITS).find((open) => fits(open.size + size, open.pieces.length + pieces.length));
    if (unit) {
      unit.pieces.push(...pieces);
      unit.size += size;
    } else {
      units.push({ pieces: [...pieces], size });
    }
  }
  return units.map(({ pieces }) => pieces);
}
