import { lineNumberOn, numberLines, type Side } from '../../core/diff/file-diff.ts';
import type { ToolRead } from '../../core/review/issue.ts';
import { isBlocking } from '../../core/review/issue.ts';
import { unread } from '../../core/review/unread.ts';
import { CHARS_PER_TOKEN, LEAST_OUTPUT_TOKENS, THINKING_TOKENS } from '../budget/worst-case.ts';
import type { Piece } from '../triage/pieces/piece.ts';
import { type Candidate, ReadAnswer } from './answers.ts';
import { Unanswered } from './caller.ts';
import { Conversation } from './conversation.ts';
import { tidyPatterns } from './patterns.ts';
import { nothingRaised, type Overview, type PieceResult, unreadPiece } from './piece-result.ts';
import { promptFor } from './prompts.ts';
import type { Reviewer } from './reviewer.ts';
import { tidy } from './tidy.ts';
import { verify } from './verify.ts';

/** Work is kept as soon as it is paid for, so that a crash or the cap loses as little as possible. */
export interface Keeper {
  piece(done: { piece: Piece; result: PieceResult; reads: ToolRead[] }): Promise<void>;
  /** Every piece is read, and no suspicion has been checked yet. */
  reading?(results: PieceResult[]): void;
  /** All of the unit's pieces were read in one call. */
  overview?(overview: Overview): Promise<void>;
}

const MAX_SUMMARY_CHARS = 500;
const MAX_OVERVIEW_CHARS = 1000;
const MAX_NAMES = 10;
const CHARS_OF_A_SUMMARY = 130;

export function halves<T>(items: T[]): [T[], T[]] {
  const middle = Math.ceil(items.length / 2);
  return [items.slice(0, middle), items.slice(middle)];
}

/** Reads one unit and checks what it suspects. There is one result for each piece, whatever the model does. */
export async function reviewPieces(reviewer: Reviewer, pieces: Piece[], keep: Keeper): Promise<PieceResult[]> {
  let reading: Reading;
  try {
    reading = await read(reviewer, pieces, keep);
  } catch (error) {
    if (!(error instanceof Unanswered)) throw error;
    if (!error.smallerMayDo || pieces.length === 1) return pieces.map(({ path }) => unreadPiece(path, error.unread));
    const [first, second] = halves(pieces);
    return [
      ...(await reviewPieces(reviewer, first, { piece: keep.piece })),
      ...(await reviewPieces(reviewer, second, { piece: keep.piece })),
    ];
  }

  const { candidates, summaries } = reading;
  const suspects = pieces.filter((piece) => candidates.some(({ path }) => path === piece.path));
  const results = new Map(
    pieces.map((piece): [Piece, PieceResult] => {
      const { path } = piece;
      const result = { path, summary: null, changed: [], ...summaries.get(path), ...nothingRaised(), unread: null };
      if (!suspects.includes(piece)) return [piece, result];
      const suspected = candidates.filter(
        (own) => own.path === path && pieceAt(suspects, path, 'new', own.line) === piece,
      );
      // It stays so only if the check never ends. The next round then goes on from here.
      return [piece, { ...result, suspected, unread: unread('reviewer_failed') }];
    }),
  );
  await Promise.all([...results].map(([piece, result]) => keep.piece({ piece, result, reads: [] })));
  keep.reading?.([...results.values()]);

  // A check that the cap has cut short before may be refused, and must not take the others with it.
  const wasHurried = ({ path }: Piece): boolean => candidates.some((own) => own.path === path && own.needs);
  for (const group of [suspects.filter((piece) => !wasHurried(piece)), suspects.filter(wasHurried)]) {
    const own = candidates.filter(({ path }) => group.some((piece) => piece.path === path));
    if (own.length > 0) await check(reviewer, group, own, results, keep);
  }
  return [...results.values()];
}

/** Brings the suspects' entries in `results` from their readings to their verdicts. */
async function check(
  reviewer: Reviewer,
  suspects: Piece[],
  candidates: Candidate[],
  results: Map<Piece, PieceResult>,
  keep: Keeper,
): Promise<void> {
  const { raised, readsFor, unreadIn, findingOf, lackedIn } = await verify(reviewer, suspects, candidates);
  for (const [piece, { suspected, ...read }] of results) {
    if (!suspected || !suspects.includes(piece)) continue;
    const here = <T extends { path: string; line: number }>(entries: T[]): T[] =>
      entries.filter(({ path, line }) => pieceAt(suspects, path, 'new', line) === piece);
    const findings = raised.findings.filter(
      ({ path, side, startLine }) => pieceAt(suspects, path, side, startLine) === piece,
    );
    const result = {
      ...read,
      findings,
      unconfirmed: here(raised.unconfirmed),
      suppressed: here(raised.suppressed),
      declined: here(raised.declined),
      suspected: suspected.map((candidate) => {
        const finding = findingOf(candidate);
        const { needs, ...plain } = candidate;
        return finding && findings.includes(finding) ? { ...plain, found: findings.indexOf(finding) } : plain;
      }),
      unread: unreadIn(piece.path),
    };
    results.set(piece, result);
    if (result.unread === null) await keep.piece({ piece, result, reads: readsFor(piece.path) });
    const needs = lackedIn(piece.path);
    if (needs)
      await keep.piece({
        piece,
        result: { ...read, suspected: suspected.map((own) => ({ ...own, needs })) },
        reads: [],
      });
  }
}

interface Reading {
  candidates: (Candidate & { line: number })[];
  summaries: Map<string, Pick<PieceResult, 'summary' | 'changed'>>;
}

async function read({ brief, caller }: Reviewer, all: Piece[], keep: Keeper): Promise<Reading> {
  const pieces = all.filter(({ reading }) => !reading);
  const summaries: Reading['summaries'] = new Map(
    all.flatMap(({ path, reading }) => (reading ? [[path, reading]] : [])),
  );
  const known = all.flatMap((piece) => piece.candidates ?? []);
  if (pieces.length === 0) return { candidates: known, summaries };

  const summaryChars = pieces.reduce((sum, { path }) => sum + path.length + CHARS_OF_A_SUMMARY, 0);
  const leastTokens = Math.max(LEAST_OUTPUT_TOKENS, THINKING_TOKENS + Math.ceil(summaryChars / CHARS_PER_TOKEN));
  const conversation = new Conversation(caller, promptFor('read', brief, pieces), { leastTokens });
  const resolve = (named: string): string | undefined =>
    (pieces.find(({ path }) => path === named) ?? pieces.find(({ oldPath }) => oldPath === named))?.path;
  // A candidate in a file that was not shown can be neither checked nor ignored, so the answer is asked for again.
  const answer = await conversation.answer(ReadAnswer, ({ candidates }) =>
    candidates.every(({ path }) => resolve(path) !== undefined),
  );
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
  if (pieces.length === all.length) {
    await keep.overview?.({
      summary: answer.overview?.trim() ? await tidy(answer.overview, MAX_OVERVIEW_CHARS) : null,
      patterns: await tidyPatterns(answer.patterns),
      candidates: candidates.map(({ path, title }) => ({ path, title })),
    });
  }
  const fromChecks = known.filter(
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
