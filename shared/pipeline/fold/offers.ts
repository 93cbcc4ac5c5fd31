// Ways to show lookalikes beside a layout. Only the choice among them depends on the cap, so an instalment finds its pieces.
import type { Hunk } from '../../core/diff/file-diff.ts';
import { CHARS_PER_TOKEN } from '../budget/worst-case.ts';
import { type Piece, pieceSize } from '../triage/pieces/piece.ts';
import type { Layout, Material } from './layout.ts';
import type { Lookalike } from './lookalikes.ts';
import { LEFT_UNCHANGED } from './remarks.ts';

/** What lookalikes may add to a layout, in tokens. Each step is an offer. */
const ALLOWANCES = [20_000, 14_000, 11_000, 8000, 6000, 4500, 3000, 1500, 500];
/** An allowance above this may be at most a third of the layout. */
const SMALL_ALLOWANCE = 4500;
/** The note, and the tags around a piece. */
const HEADER_CHARS = 30;

export interface Offer {
  /** Where a file is read anyway, its lookalikes join its last piece: they then cost no header and cannot fail alone. */
  joined: Map<Piece, Piece>;
  /** For the files that show nothing else. */
  apart: Piece[];
}

export const hunkHolds = ({ newStart, lines }: Hunk, line: number): boolean =>
  line >= newStart && line < newStart + lines.filter((text) => text[0] !== '-').length;

/** The hunks, and in their order those of `more` that show a further line. */
export function withLines(hunks: Hunk[], more: Hunk[]): Hunk[] {
  const further = more.filter(({ newStart }) => !hunks.some((hunk) => hunkHolds(hunk, newStart)));
  return [...hunks, ...further].sort((a, b) => a.newStart - b.newStart);
}

/** Largest first. */
export function offersFor({ files, lookalikes }: Material, { pieces }: Layout): Offer[] {
  const shown = new Map<string, Piece[]>();
  for (const piece of pieces) shown.set(piece.path, [...(shown.get(piece.path) ?? []), piece]);
  const wholes = new Map(files.map(({ entry, pieces: [first] }) => [entry.path, first]));
  const unseen = lookalikes.filter(
    ({ path, hunk }) => !shown.get(path)?.some(({ hunks }) => hunks.some((own) => hunkHolds(own, hunk.newStart))),
  );
  // Offers share their equal pieces, so that the cache is asked about each once.
  const made = new Map<string, Piece>();
  const third = pieces.reduce((sum, piece) => sum + pieceSize(piece), 0) / CHARS_PER_TOKEN / 3;
  return ALLOWANCES.filter((tokens) => tokens <= Math.max(SMALL_ALLOWANCE, third)).map((tokens) => {
    const offer: Offer = { joined: new Map(), apart: [] };
    for (const [path, hunks] of within(unseen, tokens * CHARS_PER_TOKEN, shown)) {
      const [last, whole] = [shown.get(path)?.at(-1), wholes.get(path)];
      const bare = last ?? (whole && { ...whole, remarks: [], hunks: [], alone: false });
      if (!bare) continue;
      const key = `${hunks.length} ${path}`;
      const piece = made.get(key) ?? {
        ...bare,
        remarks: [...bare.remarks, LEFT_UNCHANGED],
        hunks: withLines(bare.hunks, hunks),
      };
      made.set(key, piece);
      if (last) offer.joined.set(last, piece);
      else offer.apart.push(piece);
    }
    return offer;
  });
}

function within(lookalikes: Lookalike[], chars: number, shown: ReadonlyMap<string, unknown>): Map<string, Hunk[]> {
  const byPath = new Map<string, Hunk[]>();
  let room = chars;
  for (const { path, hunk } of lookalikes) {
    const header = pieceSize({ path, hunks: [] });
    room -= pieceSize({ path, hunks: [hunk] }) - header;
    if (!byPath.has(path)) room -= HEADER_CHARS + (shown.has(path) ? 0 : header);
    if (room < 0) break;
    byPath.set(path, [...(byPath.get(path) ?? []), hunk]);
  }
  return byPath;
}

export const piecesWith = ({ pieces }: Layout, { joined, apart }: Offer): Piece[] => [
  ...pieces.map((piece) => joined.get(piece) ?? piece),
  ...apart,
];

/** For each file, the largest form of it that an earlier iteration read. An instalment buys no others. */
export async function offerTaken(offers: Offer[], stillToRead: (pieces: Piece[]) => Promise<Piece[]>): Promise<Offer> {
  const unread = new Set(await stillToRead(offers.flatMap(({ joined, apart }) => [...joined.values(), ...apart])));
  const joined = new Map<Piece, Piece>();
  const apart = new Map<string, Piece>();
  for (const offer of offers.toReversed()) {
    for (const [bare, piece] of offer.joined) if (!unread.has(piece)) joined.set(bare, piece);
    for (const piece of offer.apart) if (!unread.has(piece)) apart.set(piece.path, piece);
  }
  return { joined, apart: [...apart.values()] };
}
