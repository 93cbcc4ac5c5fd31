import * as z from 'zod';
import type { Hunk, Side } from '../diff/file-diff.ts';
import { digest } from '../hash.ts';
import { ruleFilesFor } from '../settings/rule-files.ts';
import type { ResultCache } from '../store/result-cache.ts';
import type { Piece } from '../triage/piece.ts';
import { type Brief, principlesFor } from './brief.ts';
import { PieceResult } from './piece-result.ts';
import { PROMPT_VERSION } from './prompts.ts';
import { type Grounds, ToolRead } from './tool-reads.ts';

const Start = z.object({ old: z.int(), new: z.int() });
type Start = z.infer<typeof Start>;

const Entry = z.object({ result: PieceResult, reads: z.array(ToolRead), starts: z.array(Start) });

const startOf = ({ oldStart, newStart }: Hunk): Start => ({ old: oldStart, new: newStart });

/** Line numbers are left out, so that a piece which only moved is not read again. */
function keyOf(brief: Brief, piece: Piece): string {
  const { type, model, ruleFiles, hasSnapshot } = brief;
  const { path, oldPath, status, remarks, hunks } = piece;
  const content = [path, oldPath, status, remarks, hunks.map(({ lines }) => lines)];
  return digest([
    PROMPT_VERSION,
    type,
    model,
    hasSnapshot,
    ruleFilesFor(ruleFiles, path),
    principlesFor(brief, [path]),
    content,
  ]);
}

export function cachePiece(
  cache: ResultCache,
  brief: Brief,
  finished: { piece: Piece; result: PieceResult; reads: ToolRead[] },
  reviewId: string,
): Promise<void> {
  const { piece, result, reads } = finished;
  return cache.put(keyOf(brief, piece), Entry, { result, reads, starts: piece.hunks.map(startOf) }, reviewId);
}

/** The earlier result for this piece, at the lines where its code now stands. */
export async function recallPiece(
  cache: ResultCache,
  brief: Brief,
  piece: Piece,
  stillHold: (grounds: Grounds) => Promise<boolean>,
): Promise<PieceResult | undefined> {
  const entry = await cache.get(keyOf(brief, piece), Entry);
  if (!entry || !(await stillHold({ reads: entry.reads, suppressed: entry.result.suppressed }))) return undefined;

  const shiftAt = (side: Side, line: number): number => {
    const index = Math.max(
      0,
      entry.starts.findLastIndex((start) => start[side] <= line),
    );
    const [then, now] = [entry.starts[index], piece.hunks[index]];
    return then && now ? startOf(now)[side] - then[side] : 0;
  };
  const findings = entry.result.findings.map((finding) => {
    const shift = shiftAt(finding.side, finding.startLine);
    const lines = { startLine: finding.startLine + shift, endLine: finding.endLine + shift };
    return { ...finding, ...lines, fix: finding.fix && { ...finding.fix, ...lines } };
  });
  const moved = <T extends { line: number }>(entry: T): T => ({
    ...entry,
    line: entry.line + shiftAt('new', entry.line),
  });
  const { unconfirmed, suppressed } = entry.result;
  return { ...entry.result, findings, unconfirmed: unconfirmed.map(moved), suppressed: suppressed.map(moved) };
}
