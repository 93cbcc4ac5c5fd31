import { folderOf } from '../../../core/diff/paths.ts';
import { type Piece, pieceSize } from './piece.ts';
import { type Group, groupRelated } from './related.ts';

export const MAX_PACK_FILES = 60;
const MAX_PACK_EXCERPTS = 100;
/** How many of the latest units may still take an excerpt. */
const OPEN_UNITS = 3;
/** How many neighbours that do not fit a unit passes over before it closes. The bound keeps packing linear. */
const MAX_MISSES = 50;

type Fits = (size: number, count: number) => boolean;

/** A group in a list, sorted by folder, of those that wait for a unit. */
interface Slot extends Group {
  folder: string;
  isPlaced: boolean;
  before?: Slot;
  after?: Slot;
}

/** Groups pieces, given riskiest first, into units, also riskiest first. Each call has a large fixed cost, so into few. */
export function packUnits(pieces: Piece[], unitChars: number): Piece[][] {
  const fits: Fits = (size, count) => size <= unitChars && count <= MAX_PACK_FILES;
  const slots = groupRelated(pieces, fits).map(
    (group): Slot => ({ ...group, folder: folderOf(group.pieces[0]?.path ?? ''), isPlaced: false }),
  );
  const byFolder = slots.toSorted((a, b) => (a.folder === b.folder ? 0 : a.folder < b.folder ? -1 : 1));
  for (const [index, slot] of byFolder.entries()) {
    slot.before = byFolder[index - 1];
    slot.after = byFolder[index + 1];
  }
  const ranks = new Map(pieces.map((piece, rank) => [piece, rank]));
  const units: Piece[][] = [];
  for (const slot of slots) {
    if (!slot.isPlaced) units.push(fillAround(slot, fits).sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0)));
  }
  return units;
}

/** Packs the small pieces of a folded change in the order given, which puts the examples early. */
export function packExcerpts(pieces: Piece[], unitChars: number): Piece[][] {
  const units: { pieces: Piece[]; room: number }[] = [];
  for (const piece of pieces) {
    const size = pieceSize(piece);
    let unit = units.slice(-OPEN_UNITS).find((open) => open.room >= size && open.pieces.length < MAX_PACK_EXCERPTS);
    if (!unit) {
      unit = { pieces: [], room: unitChars };
      units.push(unit);
    }
    unit.pieces.push(piece);
    unit.room -= size;
  }
  return units.map((unit) => unit.pieces);
}

/** Starts from the riskiest waiting group and works outwards, nearest folder first. */
function fillAround(seed: Slot, fits: Fits): Piece[] {
  const unit = [...place(seed).pieces];
  let { size, before, after } = seed;
  for (let misses = 0; misses < MAX_MISSES; ) {
    const next = nearness(seed, before) > nearness(seed, after) ? before : after;
    if (!next) break;
    if (next === before) before = next.before;
    else after = next.after;
    if (fits(size + next.size, unit.length + next.pieces.length)) {
      unit.push(...place(next).pieces);
      size += next.size;
    } else {
      misses++;
    }
  }
  return unit;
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
