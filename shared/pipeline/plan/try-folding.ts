import type { Fold } from '../fold/fold.ts';
import type { Surroundings } from '../fold/leftovers.ts';
import type { Brief } from '../reviewer/brief.ts';
import { synthesisShare } from '../synthesis/synthesis-prompt.ts';
import { packExcerpts, packUnits } from '../triage/pieces/pack.ts';
import { MAX_UNIT_CHARS, type Piece, pieceSize } from '../triage/pieces/piece.ts';
import type { TriagedFile } from '../triage/triage.ts';
import type { CacheLookup } from './cached-pieces.ts';
import { rehearse } from './rehearse.ts';

/** A change under both of these is no codemod, and has too little to fold. The cap must play no part in this. */
const MANY_FILES = 15;
const MANY_CHARS = 2 * MAX_UNIT_CHARS;

/** Loads the folding code only for a change that could need it. */
export async function tryFolding(input: {
  readable: TriagedFile[];
  plain: Piece[];
  tree: Surroundings;
  brief: Brief;
  cap: number;
  recall: CacheLookup;
}): Promise<Fold | undefined> {
  const { readable, plain, tree, brief, cap, recall } = input;
  const edited = readable.filter(({ pieces }) => pieces[0]?.status === 'modified' || pieces[0]?.status === 'renamed');
  const chars = readable.flatMap(({ pieces }) => pieces).reduce((sum, piece) => sum + pieceSize(piece), 0);
  if (edited.length < 3 || (edited.length < MANY_FILES && chars < MANY_CHARS)) return undefined;

  const isPlain = new Set(plain);
  const pack = (pieces: Piece[]): Piece[][] =>
    pieces.every((piece) => isPlain.has(piece)) ? packUnits(pieces, MAX_UNIT_CHARS) : packExcerpts(pieces);
  const room = cap - (synthesisShare(brief, readable.length, cap) ?? 0);
  const { fold } = await import('../fold/fold.ts');
  return fold(readable, plain, tree, {
    fits(pieces, tokens, shareOfCap) {
      const { inputTokens, unread } = rehearse(brief, pack(pieces), room * shareOfCap);
      return unread.length === 0 && inputTokens <= tokens;
    },
    stillToRead: async (pieces) => (await recall(pieces)).toRead,
  });
}
