import { WinnowError } from '../base/errors.ts';
import { MAX_FILE_DIFF_BYTES, MAX_PATCH_BYTES, MAX_VIEWED_DIFF_BYTES } from '../base/limits.ts';
import { combineSections } from './combine-sections.ts';
import { decodeSection } from './decode-section.ts';
import type { FileDiff } from './file-diff.ts';
import { PatchLines } from './patch-lines.ts';
import { readSections } from './read-sections.ts';
import { REMAKE, type Section } from './section.ts';
import { patchTooLarge } from './too-large.ts';

/**
 * The files of a unified diff, one entry for each path. A series of commits gives their combined change.
 *
 * jsdiff's parser is not used: it needs the whole patch in one encoding, drops hunk headings and modes, and takes
 * some truncated patches for whole ones.
 * @param keepsLarge The oversized files whose hunks are wanted all the same.
 * @throws WinnowError `invalid_patch` or `too_large`.
 */
export async function parsePatch(bytes: Uint8Array, keepsLarge?: (path: string) => boolean): Promise<FileDiff[]> {
  if (bytes.byteLength > MAX_PATCH_BYTES) throw patchTooLarge();
  const lines = new PatchLines(bytes, (path) => (keepsLarge?.(path) ? MAX_VIEWED_DIFF_BYTES : MAX_FILE_DIFF_BYTES));
  if (lines.isBlank) return [];
  return combineSections(atLeastOne(readSections(lines), bytes)).map(decodeSection);
}

function* atLeastOne(sections: Generator<Section>, bytes: Uint8Array): Generator<Section> {
  const first = sections.next();
  if (first.done) {
    const cause = bytes.includes(0)
      ? 'it is binary, or UTF-16 without a byte order mark'
      : 'no line begins with "diff --git" or "--- "';
    throw new WinnowError('invalid_patch', `This is not a patch: ${cause}. ${REMAKE}`);
  }
  yield first.value;
  yield* sections;
}
