import { lineNumberOn, numberLines, type Side } from '../../core/diff/file-diff.ts';
import type { ToolRead } from '../../core/review/issue.ts';
import { isBlocking } from '../../core/review/issue.ts';
import type { Piece } from '../triage/pieces/piece.ts';
import { type Candidate, ReadAnswer } from './answers.ts';
import { Unanswered } from './caller.ts';
import { Conversation } from './conversation.ts';
import { nothingRaised, type PieceResult, unreadPiece } from './piece-result.ts';
import { promptFor } from './prompts.ts';
import type { Reviewer } from './reviewer.ts';
import { tidy } from './tidy.ts';
import { verify } from './verify.ts';

/** Called as soon as a piece's review is complete, so that a crash loses as little as possible. */
export type OnFinished = (finished: { piece: Piece; result: PieceResult; reads: ToolRead[] }) => Promise<void>;

const MAX_SUMMARY_CHARS = 500;
const MAX_NAMES = 10;

export function halves<T>(items: T[]): [T[], T[]] {
  const middle = Math.ceil(items.length / 2);
  return [items.slice(0, middle), items.slice(middle)];
}

/** Takes one unit through the three passes. There is one result for each piece, whatever the model does. */
export async function reviewPieces(
  reviewer: Reviewer,
  pieces: Piece[],
  onFinished: OnFinished,
): Promise<PieceResult[]> {
  let reading: Reading;
  try {
    reading = await read(reviewer, pieces);
  } catch (error) {
    if (!(error instanceof Unanswered)) throw error;
    if (!error.smallerMayDo || pieces.length === 1) return pieces.map(({ path }) => unreadPiece(path, error.unread));
    const [first, second] = halves(pieces);
    return [
      ...(await reviewPieces(reviewer, first, onFinished)),
      ...(await reviewPieces(reviewer, second, onFinished)),
    ];
  }

  const { candidates, summaries } = reading;
  const results: PieceResult[] = [];
  const finish = async (
    piece: Piece,
    found: Omit<PieceResult, 'path' | 'summary' | 'changed'>,
    reads: ToolRead[],
  ): Promise<void> => {
    const result = { path: piece.path, summary: null, changed: [], ...summaries.get(piece.path), ...found };
    results.push(result);
    if (result.unread === null) await onFinished({ piece, result, reads });
  };

  const suspects = pieces.filter((piece) => candidates.some(({ path }) => path === piece.path));
  const clean = pieces.filter((piece) => !suspects.includes(piece));
  await Promise.all(clean.map((piece) => finish(piece, { ...nothingRaised(), unread: null }, [])));
  if (suspects.length === 0) return results;

  const { raised, readsFor, unreadIn } = await verify(reviewer, suspects, candidates);
  for (const piece of suspects) {
    const here = <T extends { path: string; line: number }>(entries: T[]): T[] =>
      entries.filter(({ path, line }) => pieceAt(suspects, path, 'new', line) === piece);
    const found = {
      findings: raised.findings.filter(
        ({ path, side, startLine }) => pieceAt(suspects, path, side, startLine) === piece,
      ),
      unconfirmed: here(raised.unconfirmed),
      suppressed: here(raised.suppressed),
      declined: here(raised.declined),
    };
    await finish(piece, { ...found, unread: unreadIn(piece.path) }, readsFor(piece.path));
  }
  return results;
}

interface Reading {
  candidates: Candidate[];
  summaries: Map<string, Pick<PieceResult, 'summary' | 'changed'>>;
}

async function read({ brief, caller }: Reviewer, pieces: Piece[]): Promise<Reading> {
  const resolve = (named: string): string | undefined =>
    (pieces.find(({ path }) => path === named) ?? pieces.find(({ oldPath }) => oldPath === named))?.path;
  // A candidate in a file that was not shown can be neither checked nor ignored, so the answer is asked for again.
  const answer = await new Conversation(caller, promptFor('read', brief, pieces)).answer(ReadAnswer, ({ candidates }) =>
    candidates.every(({ path }) => resolve(path) !== undefined),
  );
  const summaries: Reading['summaries'] = new Map();
  for (const { path, summary, changed } of answer.summaries) {
    summaries.set(resolve(path) ?? path, {
      summary: await tidy(summary, MAX_SUMMARY_CHARS),
      changed: changed.slice(0, MAX_NAMES),
    });
  }
  const candidates = answer.candidates.map((candidate) => ({
    ...candidate,
    path: resolve(candidate.path) ?? candidate.path,
  }));
  const fromChecks = pieces
    .flatMap((piece) => piece.candidates ?? [])
    .filter(
      (doubt) => !candidates.some((own) => own.path === doubt.path && own.line === doubt.line && isBlocking(own)),
    );
  return { candidates: [...candidates, ...fromChecks], summaries };
}

/** A unit can hold several chunks of one file. */
function pieceAt(pieces: Piece[], path: string, side: Side, line: number): Piece | undefined {
  const ofFile = pieces.filter((piece) => piece.path === path);
  const holdsLine = ({ hunks }: Piece): boolean =>
    hunks.flatMap(numberLines).some((entry) => lineNumberOn(side, entry) === line);
  return ofFile.find(holdsLine) ?? ofFile[0];
}
