// What a folded change tells the model about a piece. prompts/folded.md explains the remarks.
import type { Piece } from '../triage/pieces/piece.ts';

export const EXCERPT = 'excerpt';
export const LEFT_UNCHANGED = 'left unchanged?';
const EXAMPLE = 'example of ';

export const exampleRemark = (edits: number, files: number): string =>
  `${EXAMPLE}${roughly(edits)} edits in ${roughly(files)} files`;

export const isFromFold = ({ remarks }: Piece): boolean =>
  remarks.some((remark) => remark === EXCERPT || remark === LEFT_UNCHANGED || remark.startsWith(EXAMPLE));

/**
 * Rounds down, as in `900+`. Remarks are part of a piece's cache key, which an exact count would change on every push.
 */
function roughly(count: number): string {
  const step = 10 ** (String(count).length - 1);
  return step === 1 ? String(count) : `${count - (count % step)}+`;
}
