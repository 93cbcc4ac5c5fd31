import type { Hunk } from '../../core/diff/file-diff.ts';
import type { Issue } from '../../core/review/issue.ts';
import { positionOf, spansOf } from '../../core/review/position.ts';
import type { FileEntry } from '../../core/review/result.ts';

export interface Change {
  files: FileEntry[];
  diffs: ReadonlyMap<string, Hunk[]>;
}

export interface Followed {
  /** At its new place if its evidence stands, and otherwise as it was, under the file's present path. */
  issue: Issue;
  stands: boolean;
  /** Undefined if the file is no longer part of the change. */
  file: FileEntry | undefined;
}

/** Returns a way to find an earlier iteration's issue in this one's change, through moved lines and renames. */
export function issueFollower(earlier: FileEntry[], { files, diffs }: Change): (issue: Issue) => Followed {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const byBasePath = new Map(files.map((file) => [file.oldPath ?? file.path, file]));
  const basePaths = new Map(earlier.map(({ path, oldPath }) => [path, oldPath ?? path]));
  const newcomers = files.filter(({ path }) => !basePaths.has(path));

  return (issue) => {
    const named = byPath.get(issue.path) ?? byBasePath.get(basePaths.get(issue.path) ?? issue.path);
    // A file that the change itself added shows no rename, and code can move to a file of its own.
    for (const file of [...(named ? [named] : []), ...newcomers]) {
      const moved = relocate(issue, file.path, diffs.get(file.path) ?? [], file === named || !named);
      if (moved) return { issue: moved, stands: true, file };
    }
    return { issue: { ...issue, path: named?.path ?? issue.path }, stands: false, file: named };
  };
}

/** @param anySymbol Whether it may have moved out of its function, or that function been renamed. */
function relocate(issue: Issue, path: string, hunks: Hunk[], anySymbol: boolean): Issue | undefined {
  const { anchor, side, startLine, fix } = issue;
  if (!anchor) return undefined;
  const places = spansOf(anchor.lines, side, hunks)
    .sort((a, b) => Math.abs(a.startLine - startLine) - Math.abs(b.startLine - startLine))
    .map((span) => ({ span, ...positionOf(span, hunks) }));
  // With fewer copies than before, a line elsewhere that merely looks the same is not this issue.
  const place =
    places.find(({ symbol }) => symbol === issue.symbol && (anySymbol || symbol !== null)) ??
    (anySymbol && places.length >= anchor.copies ? places[0] : undefined);
  if (!place) return undefined;
  const { span, ...placed } = place;
  const keepsFix = fix && span.endLine - span.startLine === fix.endLine - fix.startLine;
  return {
    ...issue,
    path,
    ...span,
    ...placed,
    anchor: { ...anchor, ...placed.anchor },
    fix: keepsFix ? { ...fix, startLine: span.startLine, endLine: span.endLine } : null,
  };
}
