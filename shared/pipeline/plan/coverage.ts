import type { FileEntry, RepeatedEdit } from '../../core/review/result.ts';
import type { Unread } from '../../core/review/unread.ts';
import type { Plan } from './plan.ts';

/**
 * The files and edits as they stand once reading is over. A folded line counts only if its examples were read.
 * @param failed Why a file that was given to a unit was not wholly read, by path.
 */
export function settle(
  { files, edits, folding, unread: unplanned, toldWith }: Plan,
  failed: ReadonlyMap<string, Unread>,
): { files: FileEntry[]; edits: RepeatedEdit[] } {
  const unread = new Map([...unplanned, ...failed]);
  for (const path of folding?.glances ?? []) unread.delete(path);
  const reasons = new Map(unread);
  const causes = folding?.examples.map((paths) => paths.map((path) => unread.get(path)).find(Boolean)) ?? [];
  for (const [path, patterns] of folding?.reliance ?? []) {
    const cause = patterns.map((pattern) => causes[pattern]).find(Boolean);
    if (cause && !reasons.has(path)) reasons.set(path, cause);
  }
  for (const [path, teller] of toldWith) {
    const cause = unread.get(teller);
    if (cause && !reasons.has(path)) reasons.set(path, cause);
  }
  return {
    files: files.map((file) => {
      const reason = reasons.get(file.path);
      // What only a person can pass stays so, whatever else went unread.
      if (file.disposition === 'unreviewed' && !file.signOff?.given) return file;
      if (reason !== undefined) return { ...file, disposition: 'unreviewed', ...reason };
      return file;
    }),
    edits: edits.map((edit, index) => ({
      ...edit,
      shown: (folding?.shownIn[index] ?? []).reduce((sum, [path, count]) => sum + (unread.has(path) ? 0 : count), 0),
    })),
  };
}
