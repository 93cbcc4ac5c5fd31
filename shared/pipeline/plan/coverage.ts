import type { FileEntry, RepeatedEdit } from '../../core/review/result.ts';
import type { Unread } from '../../core/review/unread.ts';
import type { Plan } from './plan.ts';

/**
 * The files and edits as they stand once reading is over. A folded line counts only if its examples were read.
 * @param failed Why a file that was given to a unit was not wholly read, by path.
 * @param suspected The files about which a model has a doubt that it could not settle.
 */
export function settle(
  { files, edits, folding, unread: unplanned, toldWith }: Plan,
  failed: ReadonlyMap<string, Unread>,
  suspected: ReadonlySet<string> = new Set(),
): { files: FileEntry[]; edits: RepeatedEdit[] } {
  const unread = new Map([...unplanned, ...failed]);
  for (const path of folding?.glances ?? []) unread.delete(path);
  const reasons = new Map(unread);
  // A further example that there was no room for is folded like its fellows. One that failed is not.
  const hadNoRoom = (why: Unread | undefined): boolean => why?.reasonCode === 'cap' || why?.reasonCode === 'file_limit';
  const forgone = new Set(folding?.extras.filter((path) => hadNoRoom(unread.get(path)) && !suspected.has(path)));
  for (const path of forgone) reasons.delete(path);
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
      if (!forgone.has(file.path)) return file;
      const foldedLines = file.additions + file.deletions - (file.formattingLines ?? 0);
      return { ...file, disposition: 'folded', foldedLines };
    }),
    edits: edits.map((edit, index) => ({
      ...edit,
      shown: (folding?.shownIn[index] ?? []).reduce((sum, [path, count]) => sum + (unread.has(path) ? 0 : count), 0),
    })),
  };
}
