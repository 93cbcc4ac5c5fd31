import type { Hunk } from '../../core/diff/file-diff.ts';
import { type Piece, pieceSize, totalSize } from '../triage/pieces/piece.ts';
import type { TriagedFile } from '../triage/triage.ts';
import type { Lookalike } from './lookalikes.ts';
import { LEFT_UNCHANGED } from './remarks.ts';

/** Lookalikes may add a third to a folded change, within these bounds. */
const LEAST_CHARS = 13_500;
const MOST_CHARS = 30_000;
/** The note, and the tags around a piece. */
const HEADER_CHARS = 30;

const holdsLine = ({ newStart, lines }: Hunk, line: number): boolean =>
  line >= newStart && line < newStart + lines.filter((text) => text[0] !== '-').length;

/** Merges one-line hunks into a file's hunks, leaving out the lines that those already show. */
export function withLines(hunks: Hunk[], lines: Hunk[]): Hunk[] {
  const further = lines.filter(({ newStart }) => !hunks.some((hunk) => holdsLine(hunk, newStart)));
  return [...hunks, ...further].sort((a, b) => a.newStart - b.newStart);
}

/**
 * Adds the best lookalikes to the pieces of a folded change. In a file that is read anyway, they join its last piece.
 * @returns `apart` has a piece for each file that shows nothing but lookalikes.
 */
export function showLookalikes(
  pieces: Piece[],
  lookalikes: Lookalike[],
  files: TriagedFile[],
): { joined: Piece[]; apart: Piece[] } {
  const chosen = chooseLookalikes(pieces, lookalikes);
  const lastPieces = new Map(pieces.map((piece) => [piece.path, piece]));
  const extend = (piece: Piece): Piece => {
    const lines = chosen.get(piece.path);
    if (!lines) return piece;
    return { ...piece, remarks: [...piece.remarks, LEFT_UNCHANGED], hunks: withLines(piece.hunks, lines) };
  };
  return {
    joined: pieces.map((piece) => (lastPieces.get(piece.path) === piece ? extend(piece) : piece)),
    apart: files
      .flatMap((file) => file.pieces.slice(0, 1))
      .filter(({ path }) => chosen.has(path) && !lastPieces.has(path))
      .map((piece) => extend({ ...piece, remarks: [], hunks: [] })),
  };
}

/** As many as there is room for of those that the pieces do not show, by path. */
function chooseLookalikes(pieces: Piece[], lookalikes: Lookalike[]): Map<string, Hunk[]> {
  const shown = new Map<string, Hunk[]>();
  for (const { path, hunks } of pieces) shown.set(path, [...(shown.get(path) ?? []), ...hunks]);
  const chosen = new Map<string, Hunk[]>();
  let room = Math.min(MOST_CHARS, Math.max(LEAST_CHARS, totalSize(pieces) / 3));
  for (const { path, hunk } of lookalikes) {
    if (shown.get(path)?.some((own) => holdsLine(own, hunk.newStart))) continue;
    const header = pieceSize({ path, hunks: [] });
    room -= pieceSize({ path, hunks: [hunk] }) - header;
    if (!chosen.has(path)) room -= HEADER_CHARS + (shown.has(path) ? 0 : header);
    if (room < 0) break;
    chosen.set(path, [...(chosen.get(path) ?? []), hunk]);
  }
  return chosen;
}
