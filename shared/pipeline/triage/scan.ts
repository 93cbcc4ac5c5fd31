// What can be told of one file before any syntax tree: its masks, its view, its checks and whether it can be read.

import { type FileDiff, type Hunk, numberLines } from '../../core/diff/file-diff.ts';
import type { FileEntry } from '../../core/review/result.ts';
import { unread } from '../../core/review/unread.ts';
import { type AddedSecret, maskHunks } from '../../core/secrets/mask-hunks.ts';
import type { CompiledRule } from '../../core/settings/watch-rules.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import { type Hit, scanLines } from './checks/checks.ts';
import { whyOpaque, whyUnreadable } from './disposition.ts';
import { hiddenByMasks, sidesForMasks } from './masked.ts';
import { withoutEncodedRuns } from './views/encoded-runs.ts';
import { selectLines } from './views/select-lines.ts';
import { showView, type Viewed } from './views.ts';

export type Outcome = Pick<FileEntry, 'disposition' | 'reason' | 'reasonCode' | 'view'>;

export interface Facts {
  snapshot: Snapshot | undefined;
  rules: CompiledRule[];
  /** The path that the file is masked as, besides its own. */
  origin: string | undefined;
  /** Why no model need read it. */
  generated: string | undefined;
  binarySuspicion: string | undefined;
  /** All of a moved file's lines, where the checks must see them. */
  whole: FileDiff | undefined;
  /** Whether a model must see them too. */
  isReadWhole: boolean;
}

export interface Scan {
  file: FileDiff;
  /** Here `reviewed` means that a model is to read it. */
  outcome: Outcome;
  /** Masked, as findings are placed in them. */
  hunks: Hunk[];
  /** What a model is to read: those hunks, or none. */
  shown: Hunk[];
  view: Viewed | undefined;
  hits: Hit[][];
}

export async function scan(given: FileDiff, facts: Facts): Promise<Scan> {
  const { origin, generated, whole, isReadWhole, rules } = facts;
  const file = (isReadWhole && whole) || (given.largeHunks ? { ...given, hunks: given.largeHunks } : given);
  const masked = maskHunks(file, origin, await sidesForMasks(file, facts.snapshot));
  const view = await showView(file, masked.hunks, facts.snapshot);
  // A view can bring out a secret that escapes hid.
  const viewed = view && maskHunks({ ...file, hunks: view.hunks }, origin);
  const checked = whole && whole !== file ? { file: whole, ...maskHunks(whole, origin) } : { file, ...masked };
  const hits = [
    ...scanLines(checked.file, distinct([...checked.added, ...(viewed?.added ?? [])]), rules),
    view?.hits ?? [],
  ];
  const hunks = withoutEncodedRuns(file.path, (viewed ?? masked).hunks);
  const scanned = { file: given, view, hits, hunks: withLinesOf(hits.flat(), hunks, checked.hunks, file.path) };
  const skipped = (outcome: Outcome): Scan => ({ ...scanned, outcome, shown: [] });

  if (generated) return skipped({ disposition: 'generated', reason: generated });
  const isText = view || file === whole;
  const unreadable = whyUnreadable(isText ? { ...file, content: 'text' } : file, hunks, facts.binarySuspicion);
  if (unreadable) return skipped({ disposition: 'unreviewed', ...unreadable });
  const opaque = whyOpaque(file, isReadWhole);
  if (opaque) return skipped({ disposition: 'opaque', reason: opaque });

  const unseen = isReadWhole && !whole ? unread('needs_person', 'moved to where its unseen lines matter') : undefined;
  const hidden = hiddenByMasks(given, origin, masked) ?? unseen;
  const read: Outcome = view
    ? {
        disposition: view.isSample ? 'data' : 'reviewed',
        reason: view.isSample ? 'only a sample is read' : null,
        view: view.name,
      }
    : { disposition: 'reviewed', reason: null };
  if (view && hunks.length === 0) read.reason = view.remark;
  return { ...scanned, shown: hunks, outcome: hidden ? { ...read, disposition: 'unreviewed', ...hidden } : read };
}

function distinct(secrets: AddedSecret[]): AddedSecret[] {
  return [...new Map(secrets.toReversed().map((secret) => [secret.startLine, secret])).values()].sort(
    (a, b) => a.startLine - b.startLine,
  );
}

const MOST_ADDED_LINES = 50;

/** Adds the lines that checks flag and a view or a move's diff leaves out, so that their issues have code to show. */
function withLinesOf(hits: Hit[], hunks: Hunk[], all: Hunk[], path: string): Hunk[] {
  if (hits.length === 0) return hunks;
  const flagged = new Set(hits.slice(0, MOST_ADDED_LINES).map(({ startLine }) => startLine));
  for (const { kind, newLine } of hunks.flatMap(numberLines)) if (kind !== 'removed') flagged.delete(newLine);
  if (flagged.size === 0) return hunks;
  const more = selectLines(all, ({ kind, newLine, text }) =>
    kind === 'added' && flagged.has(newLine) ? text : undefined,
  );
  return [...hunks, ...withoutEncodedRuns(path, more)].sort((a, b) => a.newStart - b.newStart);
}
