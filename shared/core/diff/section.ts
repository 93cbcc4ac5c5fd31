import { WinnowError } from '../base/errors.ts';
import { decodePath } from './decode.ts';
import type { FileDiff, Hunk } from './file-diff.ts';

/** One file's part of a patch before decoding: each character of its paths and lines stands for one byte. */
export interface Section extends FileDiff {
  /** Which commit of a series it belongs to. */
  commit: number;
  /** The ids on the `index` line, which may be abbreviated. */
  oldBlob: string | null;
  newBlob: string | null;
  /** The size of its hunks. */
  bytes: number;
  /** Whether it holds only the file's Subversion properties. */
  isProperties?: boolean;
}

/** Ends a section's line that has no final newline, so that it differs from the same text with one. */
export const NO_NEWLINE = '\n';

export function emptySection(commit: number): Section {
  return {
    path: '',
    oldPath: null,
    status: 'modified',
    oldMode: null,
    newMode: null,
    content: 'text',
    additions: 0,
    deletions: 0,
    hunks: [],
    commit,
    oldBlob: null,
    newBlob: null,
    bytes: 0,
  };
}

export function countLines(hunks: Hunk[], sign: '+' | '-'): number {
  let count = 0;
  for (const { lines } of hunks) for (const line of lines) if (line[0] === sign) count++;
  return count;
}

export const REMAKE = 'Make it again with `git diff --output=change.patch`, and pass that file unedited.';

export function invalidPatch(line: number, path: string, cause: string, fix = REMAKE): WinnowError {
  const file = path ? `, in ${JSON.stringify(decodePath(path).slice(0, 300))}` : '';
  return new WinnowError('invalid_patch', `The patch cannot be read at line ${line}${file}: ${cause}. ${fix}`);
}
