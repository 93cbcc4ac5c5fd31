// Git LFS keeps a short pointer in git, and the content elsewhere.
import { existsOn, type FileDiff, numberLines } from './file-diff.ts';

const VERSION = /^version https:\/\/(?:git-lfs|hawser)\.github\.com\/spec\/v1\r?\n/;
const FIELDS = /^(?:ext-\d-\w+ sha256:[\da-f]{64}\n){0,10}oid sha256:([\da-f]{64})(?:\nsize (\d+))?$/;
const MOST_POINTER_LINES = 13;

/** @param start The first bytes of a file. */
export function isPointer(start: string): boolean {
  return VERSION.test(start);
}

/** The pointer that the diff leaves, or deletes. A diff without context lacks its first line, and maybe its last. */
export function pointerIn({ hunks, status, additions }: FileDiff): FileDiff['lfs'] {
  const [hunk, ...others] = hunks;
  if (!hunk || others.length > 0 || hunk.newStart > 2 || additions > MOST_POINTER_LINES) return undefined;
  const lines = numberLines(hunk).filter((line) => existsOn(status === 'deleted' ? 'old' : 'new', line));
  const text = lines.map((line) => line.text.trimEnd()).join('\n');
  if (hunk.newStart < 2 && !isPointer(text)) return undefined;
  const [, oid, size] = FIELDS.exec(text.replace(VERSION, '')) ?? [];
  return oid ? { oid, size: Number(size ?? 0) } : undefined;
}
