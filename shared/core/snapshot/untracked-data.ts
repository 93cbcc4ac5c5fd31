// An untracked data file stays on its machine. A stand-in takes its place in the patch, so that it is still listed.
import { createHash } from 'node:crypto';
import type { FileDiff } from '../diff/file-diff.ts';

/** The NUL makes git call it binary, and the path keeps git from pairing two as a rename. */
export function dataStandIn(path: string): string {
  return `\0untracked data\0${path}`;
}

/** Known by the id of its content, so no real file can pass for one. */
export function isDataStandIn({ path, status, content, blob }: FileDiff): boolean {
  if (status !== 'added' || content !== 'binary' || !blob) return false;
  const text = dataStandIn(path);
  const hash = createHash(blob.length === 64 ? 'sha256' : 'sha1');
  return hash.update(`blob ${Buffer.byteLength(text)}\0${text}`).digest('hex') === blob;
}
