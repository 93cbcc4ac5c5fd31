// The files of each commit on the way to the head, from the snapshot or from a patch that is a series.
import { decodeSection } from '../../core/diff/decode-section.ts';
import type { FileDiff } from '../../core/diff/file-diff.ts';
import { PatchLines } from '../../core/diff/patch-lines.ts';
import { readSections } from '../../core/diff/read-sections.ts';
import { type History, MAX_HISTORY_BYTES, MAX_HISTORY_COMMITS } from '../../core/snapshot/history.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';

export interface PastCommits {
  steps: { commit: string; file: FileDiff }[];
  /** Known of `git format-patch`. `git log -p` can list either way. */
  isOldestFirst: boolean;
  notes: string[];
}

const CUT_NOTE = `Not all of the branch's earlier commits were searched for secrets: the search covers ${MAX_HISTORY_COMMITS} commits and ${MAX_HISTORY_BYTES / 2 ** 20} MB of their diffs, and no very large file.`;

export async function readPastCommits(patch: Uint8Array, snapshot: Snapshot | undefined): Promise<PastCommits> {
  const history = await snapshot?.history?.();
  const { series, unfetched, ...gaps }: History = history ?? { series: patch, isCut: false };
  const open = (): PatchLines => new PatchLines(series, () => MAX_HISTORY_BYTES);
  const headers = commitHeaders(open());
  const steps: PastCommits['steps'] = [];
  let room = MAX_HISTORY_BYTES;
  // A patch of one commit is its own whole change.
  for (const section of history || headers.length > 1 ? readSections(open()) : []) {
    const commit = headers[section.commit - 1]?.id;
    if (!commit) continue;
    if (section.commit > MAX_HISTORY_COMMITS || section.bytes > room) {
      gaps.isCut = true;
      continue;
    }
    room -= section.bytes;
    const file = await decodeSection(section);
    steps.push({ commit, file: { ...file, hunks: file.largeHunks ?? file.hunks } });
  }
  const notes = gaps.isCut ? [CUT_NOTE] : [];
  if (unfetched) {
    notes.push(
      `This clone lacks the content of some of the branch's earlier commits, so they were not searched for secrets. Run \`git log --stat ${unfetched}\` to fetch it.`,
    );
  }
  return { steps, isOldestFirst: headers[0]?.isMail ?? false, notes };
}

function commitHeaders(lines: PatchLines): { id: string; isMail: boolean }[] {
  const headers: { id: string; isMail: boolean }[] = [];
  for (; !lines.done; lines.advance()) {
    const [, word, id] = /^(From|commit) ([0-9a-f]{7,64})(?: |$)/.exec(lines.header) ?? [];
    if (id) headers.push({ id, isMail: word === 'From' });
  }
  return headers;
}
