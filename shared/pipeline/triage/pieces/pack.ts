import { MAX_UNITS } from '../../../core/base/limits.ts';
import { folderOf } from '../../../core/diff/paths.ts';
import { MAX_UNIT_CHARS, type Piece, pieceSize } from './piece.ts';

export const MAX_PACK_FILES = 40;
const MAX_PACK_EXCERPTS = 100;
/** How many of the latest units may still take an excerpt. */
const OPEN_UNITS = 3;
/** How many neighbours that do not fit a unit passes over before it closes. The bound keeps packing linear. */
const MAX_MISSES = 50;

interface Packing {
  chars: number;
  files: number;
  packsAlone: boolean;
}

/** A piece in a list, sorted by folder, of those that wait for a unit. */
interface Slot {
  piece: Piece;
  rank: number;
  size: number;
  folder: string;
  isPlaced: boolean;
  before?: Slot;
  after?: Slot;
}

/**
 * Groups pieces, given riskiest first, into units, also riskiest first. A change that would need more than MAX_UNITS is
 * packed harder, and may still need more.
 */
export function packUnits(pieces: Piece[], packChars: number): Piece[][] {
  const widest = Math.max(packChars, MAX_UNIT_CHARS);
  const packings: Packing[] = [
    { chars: packChars, files: MAX_PACK_FILES, packsAlone: false },
    { chars: widest, files: MAX_PACK_FILES, packsAlone: false },
    { chars: widest, files: MAX_PACK_FILES, packsAlone: true },
  ];
  let units: Piece[][] = [];
  for (const packing of packings) {
    units = pack(pieces, packing);
    if (units.length <= MAX_UNITS) break;
  }
  return units;
}

/** Packs the small pieces of a folded change in the order given, which puts the examples early. */
export function packExcerpts(pieces: Piece[]): Piece[][] {
  const units: { pieces: Piece[]; room: number }[] = [];
  for (const piece of pieces) {
    const size = pieceSize(piece);
    let unit = units.slice(-OPEN_UNITS).find((open) => open.room >= size && open.pieces.length < MAX_PACK_EXCERPTS);
    if (!unit) {
      unit = { pieces: [], room: MAX_UNIT_CHARS };
      units.push(unit);
    }
    unit.pieces.push(piece);
    unit.room -= size;
  }
  return units.map((unit) => unit.pieces);
}

function pack(pieces: Piece[], packing: Packing): Piece[][] {
  const slots = pieces.map(
    (piece, rank): Slot => ({ piece, rank, size: pieceSize(piece), folder: folderOf(piece.path), isPlaced: false }),
  );
  const byFolder = slots
    .filter(({ piece }) => packing.packsAlone || !piece.alone)
    .sort((a, b) => (a.folder === b.folder ? a.rank - b.rank : a.folder < b.folder ? -1 : 1));
  for (const [index, slot] of byFolder.entries()) {
    slot.before = byFolder[index - 1];
    slot.after = byFolder[index + 1];
  }
  const units: Piece[][] = [];
  for (const slot of slots) {
    if (!slot.isPlaced) units.push(fillAround(slot, packing));
  }
  return units;
}

/** Starts from the riskiest waiting piece and works outwards, nearest folder first. */
function fillAround(seed: Slot, { chars, files }: Packing): Piece[] {
  const unit = [place(seed)];
  let room = chars - seed.size;
  let { before, after } = seed;
  let misses = 0;
  while (unit.length < files && misses < MAX_MISSES) {
    const next = nearness(seed, before) > nearness(seed, after) ? before : after;
    if (!next) break;
    if (next === before) before = next.before;
    else after = next.after;
    if (next.size > room) {
      misses++;
    } else {
      unit.push(place(next));
      room -= next.size;
    }
  }
  return unit.sort((a, b) => a.rank - b.rank).map(({ piece }) => piece);
}

function place(slot: Slot): Slot {
  slot.isPlaced = true;
  if (slot.before) slot.before.after = slot.after;
  if (slot.after) slot.after.before = slot.before;
  return slot;
}

/** The number of leading folders that two pieces share. */
function nearness({ folder }: Slot, other: Slot | undefined): number {
  if (!other) return -1;
  let shared = 0;
  for (let index = 0; index < folder.length && folder[index] === other.folder[index]; index++) {
    if (folder[index] === '/') shared++;
  }
  return shared;
}
