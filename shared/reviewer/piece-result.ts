import * as z from 'zod';
import { Finding } from '../review/issue.ts';
import { Unconfirmed } from '../review/result.ts';

export const PieceResult = z.object({
  path: z.string(),
  summary: z.string().nullable(),
  findings: z.array(Finding),
  unconfirmed: z.array(Unconfirmed),
  /** Why the review of this piece is not complete, if it is not. */
  unread: z.string().nullable(),
});
export type PieceResult = z.infer<typeof PieceResult>;

export function unreadPiece(path: string, reason: string): PieceResult {
  return { path, summary: null, findings: [], unconfirmed: [], unread: reason };
}
