import type { FileDiff, Hunk } from '../diff/file-diff.ts';
import { type Unread, unread } from '../review/unread.ts';

/** Lines are never cut short, so a longer one would make a unit too dear to run. */
export const MAX_LINE_CHARS = 100_000;

const SUBMODULE = '160000';

/**
 * Why no model can read the file's lines, if so.
 * @param hunks As they would be shown.
 * @param suspicion What is wrong with its being binary.
 */
export function whyUnreadable(file: FileDiff, hunks: Hunk[], suspicion: string | undefined): Unread | undefined {
  if (file.oldMode === SUBMODULE || file.newMode === SUBMODULE) return unread('needs_person', 'submodule');
  if (suspicion) return unread('needs_person', suspicion);
  if (file.content === 'oversized') return unread('too_large');
  if (file.content === 'undecodable') return unread('encoding');
  const hasLongLine = hunks.some(({ lines }) => lines.some((line) => line.length > MAX_LINE_CHARS));
  return hasLongLine ? unread('long_line') : undefined;
}

/** Why the file has no text for a model, where that needs no person either. */
export function whyOpaque({ content }: FileDiff): string | undefined {
  return content === 'binary' ? 'binary' : undefined;
}
