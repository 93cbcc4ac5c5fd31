import type { FileDiff } from '../diff/file-diff.ts';
import type { FileEntry } from '../review/result.ts';
import { type UnreadCode, unread } from '../review/unread.ts';
import { isPlainCopy, isTemplate, secretFileKind } from '../secrets/secret-files.ts';
import { nameOf } from '../settings/base-files.ts';
import type { PathTest } from '../settings/globs.ts';
import type { Generated } from './generated.ts';
import { isSourceCode, runsInCi, steersReviews } from './paths.ts';

export type Outcome = Pick<FileEntry, 'disposition' | 'reason' | 'reasonCode'>;

export interface Facts {
  isCritical: PathTest;
  generated: Generated;
  suspectBinaries: Map<FileDiff, string>;
}

export interface Masking {
  /** The path that the file is masked as, besides its own. */
  origin: string | undefined;
  mayHideCode: boolean;
}

/** Lines are never cut short, so a longer one would make a unit too dear to run. */
export const MAX_LINE_CHARS = 100_000;

const SUBMODULE = '160000';

const unreviewed = (code: UnreadCode, detail?: string): Outcome => ({
  disposition: 'unreviewed',
  ...unread(code, detail),
});
const opaque = (reason: string): Outcome => ({ disposition: 'opaque', reason });

/** What will become of a file. Here `reviewed` means that a model is to read it. */
export function dispose(file: FileDiff, facts: Facts, masking: Masking): Outcome {
  const generated = facts.generated.reasons.get(file);
  if (generated) return { disposition: 'generated', reason: generated };
  if (file.oldMode === SUBMODULE || file.newMode === SUBMODULE) return unreviewed('needs_person', 'submodule');
  const suspicion = suspectMove(file, facts) ?? facts.suspectBinaries.get(file) ?? suspectMasks(file, masking);
  if (suspicion) return unreviewed('needs_person', suspicion);
  if (file.content === 'oversized') return unreviewed('too_large');
  if (file.content === 'undecodable') return unreviewed('encoding');
  if (file.content === 'binary') return opaque('binary');
  if (file.hunks.length === 0) return opaque(describeLineless(file));
  if (file.hunks.some(({ lines }) => lines.some((line) => line.length > MAX_LINE_CHARS))) {
    return unreviewed('long_line');
  }
  return { disposition: 'reviewed', reason: null };
}

/** For a file whose lines are proved to be formatting. A rename or a mode change stays what it would be alone. */
export function disposeFormatted({ status, oldMode, newMode }: FileDiff): Outcome {
  if (status !== 'modified') return opaque(status === 'copied' ? 'copy and formatting' : 'rename and formatting');
  return oldMode === newMode ? { disposition: 'formatting', reason: null } : opaque('mode change and formatting');
}

/** The diff of a move leaves out the lines that now stand in another place, and so mean something else. */
function suspectMove({ path, oldPath }: FileDiff, { isCritical, generated }: Facts): string | undefined {
  if (oldPath === null) return undefined;
  const enters = (isIn: PathTest): boolean => isIn(path) && !isIn(oldPath);
  if (enters(isCritical) || enters(runsInCi)) return 'renamed into a critical path';
  if (generated.isSkippedPath(oldPath)) return 'renamed from a path that is not read';
  const changesRules = steersReviews(path) !== steersReviews(oldPath);
  return changesRules ? 'renamed to or from a file of rules' : undefined;
}

/** A model that is shown masks in place of code has not read that code. */
function suspectMasks(file: FileDiff, { origin, mayHideCode }: Masking): string | undefined {
  const { path, status, newMode } = file;
  if (status === 'deleted') return undefined;
  const isCode = isSourceCode(path) || runsInCi(path) || nameOf(path) === '.envrc';
  if (secretFileKind(path)) return isCode && file.additions > 0 ? 'code in a secrets file' : undefined;
  if (secretFileKind(origin ?? ''))
    return isCode || !(isTemplate(path) || isPlainCopy(path)) ? 'renamed from a secrets file' : undefined;
  const mayRun =
    isCode || newMode === '100755' || !nameOf(path).includes('.') || /(?:\.html?|package\.json)$/.test(path);
  return mayRun && mayHideCode ? 'a masked value may be code' : undefined;
}

function describeLineless({ status }: FileDiff): string {
  if (status === 'renamed') return 'pure rename';
  if (status === 'copied') return 'pure copy';
  return status === 'modified' ? 'mode change' : 'empty file';
}
