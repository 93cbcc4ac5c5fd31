// A move's diff leaves out the lines that now stand in another place, where they can mean something else.
import { decodeText, REPLACEMENT } from '../../core/diff/decode.ts';
import type { FileDiff, Hunk } from '../../core/diff/file-diff.ts';
import type { PathTest } from '../../core/settings/globs.ts';
import {
  isDocumentation,
  isExample,
  isSourceCode,
  isTest,
  runsInCi,
  steersReviews,
} from '../../core/settings/path-kinds.ts';
import type { CompiledRule } from '../../core/settings/watch-rules.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';

const BATCH_FILES = 500;

/** Whether no reviewer can have read the file as what it now is. */
export function needsWholeReading(
  { path, oldPath }: FileDiff,
  isNamedCritical: PathTest,
  isSkipped: PathTest,
): boolean {
  if (oldPath === null) return false;
  const enters = (isIn: PathTest): boolean => isIn(path) && !isIn(oldPath);
  return (
    [runsInCi, steersReviews, isSourceCode, isNamedCritical].some(enters) || (isSkipped(oldPath) && !isSkipped(path))
  );
}

/** Whether a check could say something of the file here that it did not say there. */
export function needsWholeCheck({ path, oldPath }: FileDiff, rules: CompiledRule[]): boolean {
  if (oldPath === null) return false;
  const wasExcused = [isTest, isExample, isDocumentation].some((isIn) => isIn(oldPath) && !isIn(path));
  return wasExcused || rules.some(({ watches }) => watches(path) && !watches(oldPath));
}

/** Each file as if it had been added where it now is. Those whose text is not at hand are left out. */
export async function asAdded(files: FileDiff[], snapshot: Snapshot | undefined): Promise<Map<FileDiff, FileDiff>> {
  const wholes = new Map<FileDiff, FileDiff>();
  for (let from = 0; snapshot && from < files.length; from += BATCH_FILES) {
    const batch = files.slice(from, from + BATCH_FILES);
    const heads = await snapshot.read(
      'head',
      batch.map(({ path }) => path),
    );
    for (const file of batch) {
      const bytes = heads.get(file.path);
      const text = bytes && decodeText(bytes);
      if (text === undefined || text.includes(REPLACEMENT)) continue;
      const lines = text.replace(/\n$/, '').split('\n');
      const hunk: Hunk = { oldStart: 1, newStart: 1, heading: '', lines: lines.map((line) => `+${line}`) };
      wholes.set(file, { ...file, content: 'text', hunks: [hunk] });
    }
  }
  return wholes;
}
