// What the branch's commits added on the way to its head, since merging publishes that too.
import * as z from 'zod';

export const MAX_HISTORY_COMMITS = 250;
/** It must fit in one member of an archive. */
export const MAX_HISTORY_BYTES = 4 * 2 ** 20;
/** So that one large file leaves room for the others. */
const MAX_SECTION_BYTES = MAX_HISTORY_BYTES / 4;

export const HistoryGaps = z.object({
  /** Whether a limit left something out. */
  isCut: z.boolean(),
  /** The range of commits, if the clone lacks some of their content. */
  unfetched: z
    .string()
    .regex(/^[0-9a-f]{12}\.\.[0-9a-f]{12}$/)
    .optional(),
});

export interface History extends z.infer<typeof HistoryGaps> {
  /** Each commit's patch, oldest first, as `git format-patch` lays them out. It is not masked. */
  series: Uint8Array;
}

/**
 * @param commits Newest first, without merges.
 * @param patchOf Gives a commit's patch with full blob ids, or undefined if it is too large.
 * @param atHead The ids of the head's blobs. The change's own diff shows those.
 */
export async function collectHistory(
  commits: string[],
  patchOf: (commit: string) => Promise<Buffer | undefined>,
  atHead: ReadonlySet<string | undefined>,
): Promise<History> {
  let isCut = commits.length > MAX_HISTORY_COMMITS;
  let series = '';
  for (const commit of commits.slice(0, MAX_HISTORY_COMMITS).reverse()) {
    const patch = await patchOf(commit);
    isCut ||= !patch;
    let header = `From ${commit}\n`;
    for (const section of patch?.toString('latin1').split(/(?<=\n)(?=diff --git )/) ?? []) {
      const blob = /\nindex \w+\.\.(\w+).*\n--- /.exec(section)?.[1];
      if (!blob || atHead.has(blob)) continue;
      if (section.length > Math.min(MAX_SECTION_BYTES, MAX_HISTORY_BYTES - series.length - header.length)) {
        isCut = true;
        continue;
      }
      series += header + section;
      header = '';
    }
  }
  return { series: Buffer.from(series, 'latin1'), isCut };
}
