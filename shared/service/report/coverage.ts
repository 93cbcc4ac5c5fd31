import { count, grouped } from '../../core/base/text.ts';
import { type Disposition, type FileEntry, linesChanged, wasRead } from '../../core/review/result.ts';

export interface PathGroup {
  /** Such as "12 generated files (lock file)". */
  label: string;
  /** The riskiest few. */
  paths: string[];
  /** How many more the group holds. */
  more: number;
}

export interface SkippedGroup extends PathGroup {
  disposition: Disposition;
}

/** What needs a person's attention comes first. */
const SKIPPED: Disposition[] = ['unreviewed', 'data', 'generated', 'formatting', 'opaque'];

export function describeRead(files: FileEntry[]): string {
  const read = files.filter(wasRead);
  const folded = read.filter(({ disposition }) => disposition === 'folded').length;
  const share = (part: number, whole: number, noun: string): string =>
    part === whole ? count(whole, noun) : `${grouped(part)} of ${count(whole, noun)}`;
  const through = folded > 0 ? ` (${grouped(folded)} through repeated edits)` : '';
  return `${share(read.length, files.length, 'file')}${through}, ${share(linesChanged(read), linesChanged(files), 'changed line')}`;
}

/** One group for each answer of `why`, in the order of the files. */
export function groupPaths(
  files: FileEntry[],
  why: (file: FileEntry) => string | null,
  label: (total: number, why: string | null) => string,
  pathsShown: number,
): PathGroup[] {
  const byReason = new Map<string | null, string[]>();
  for (const file of files) {
    const reason = why(file);
    const paths = byReason.get(reason) ?? [];
    paths.push(file.path);
    byReason.set(reason, paths);
  }
  return [...byReason].map(([reason, paths]) => ({
    label: label(paths.length, reason),
    paths: paths.slice(0, pathsShown),
    more: Math.max(0, paths.length - pathsShown),
  }));
}

export function groupSkipped(files: FileEntry[], pathsShown: number): SkippedGroup[] {
  return SKIPPED.flatMap((disposition) =>
    groupPaths(
      files.filter((file) => file.disposition === disposition),
      ({ reason }) => reason,
      (total, reason) => count(total, `${disposition} file`) + (reason ? ` (${reason})` : ''),
      pathsShown,
    ).map((group) => ({ disposition, ...group })),
  );
}

export function listPaths({ paths, more }: PathGroup, show: (path: string) => string): string {
  return paths.map(show).join(', ') + (more > 0 ? ` and ${grouped(more)} more` : '');
}

export const PLAN_COLUMNS = ['Class', 'Lines', 'File'];
const PLAN_ROWS = 20;

/** The first files that a review would read, and a line that counts the rest. */
export function planOf(files: FileEntry[]): { rows: string[][]; more: string | null } {
  const read = files.filter(wasRead);
  return {
    rows: read.slice(0, PLAN_ROWS).map((file) => [file.class, `+${file.additions} -${file.deletions}`, file.path]),
    more: read.length > PLAN_ROWS ? `and ${count(read.length - PLAN_ROWS, 'more file')}` : null,
  };
}
