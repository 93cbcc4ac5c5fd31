import type { Snapshot } from '../snapshot/snapshot.ts';
import type { FileDiff } from './file-diff.ts';
import { parsePatch } from './parse-patch.ts';

/** The files of a change, as a review sees them. */
export function readChange(
  { patch }: { patch: Uint8Array; snapshot: Snapshot | undefined },
  keepsLarge?: (path: string) => boolean,
): Promise<FileDiff[]> {
  return parsePatch(patch, keepsLarge);
}
