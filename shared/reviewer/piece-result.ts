import * as z from 'zod';
import { Finding } from '../review/issue.ts';
import { Suppressed, Unconfirmed } from '../review/result.ts';

export const PieceResult = z.object({
  path: z.string(),
  summary: z.string().nullable(),
  /** Names whose old form no longer works, so that their uses elsewhere may be broken. */
  changed: z.array(z.string()).default([]),
  findings: z.array(Finding),
  unconfirmed: z.array(Unconfirmed),
  suppressed: z.array(Suppressed).default([]),
  /** Why the review of this piece is not complete, if it is not. */
  unread: z.string().nullable(),
});
export type PieceResult = z.infer<typeof PieceResult>;

export function unreadPiece(path: string, reason: string): PieceResult {
  return { path, summary: null, changed: [], findings: [], unconfirmed: [], suppressed: [], unread: reason };
}
