import { hasBinaryName } from '../../core/diff/binary-names.ts';
import type { FileDiff, Hunk } from '../../core/diff/file-diff.ts';
import { type Unread, unread } from '../../core/review/unread.ts';

/** Lines are never cut short, so a longer one would make a unit too dear to run. */
export const MAX_LINE_CHARS = 100_000;

const SUBMODULE = '160000';
const UNSHOWN = {
  content: 'the patch names it and leaves out its content',
  copy: 'a copy or an empty file, which only `svn diff --git` tells apart',
  externals: 'svn:externals pulls in code from elsewhere',
};

/**
 * Why no model can read the file's lines, if so.
 * @param hunks As they would be shown.
 * @param suspicion What is wrong with its being binary.
 */
export function whyUnreadable(file: FileDiff, hunks: Hunk[], suspicion: string | undefined): Unread | undefined {
  if (file.oldMode === SUBMODULE || file.newMode === SUBMODULE) return unread('needs_person', 'submodule');
  if (file.unshown && file.unshown !== 'properties') return unread('needs_person', UNSHOWN[file.unshown]);
  if (suspicion) return unread('needs_person', suspicion);
  if (file.content === 'oversized') return unread('too_large');
  if (file.content === 'undecodable') return unread('encoding');
  const hasLongLine = hunks.some(({ lines }) => lines.some((line) => line.length > MAX_LINE_CHARS));
  return hasLongLine ? unread('long_line') : undefined;
}

/**
 * Why the file has no text for a model, where that needs no person either.
 * @param placeMatters Whether it was moved to where no reviewer can have seen it as what it now is.
 */
export function whyOpaque(file: FileDiff, placeMatters = true): string | undefined {
  const { path, oldPath, oldMode, newMode, content, hunks, lfs, unshown } = file;
  if (content === 'binary') return lfs ? 'stored in Git LFS' : 'binary';
  if (hunks.length > 0 || oldMode !== newMode) return undefined;
  if (unshown === 'properties') return 'Subversion properties';
  const isMovedBinary = oldPath !== null && hasBinaryName(oldPath) && hasBinaryName(path);
  return isMovedBinary && !placeMatters ? 'binary, moved unchanged' : undefined;
}
