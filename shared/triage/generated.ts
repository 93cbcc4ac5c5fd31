import { type FileDiff, numberLines } from '../diff/file-diff.ts';
import { matchGlobs, type PathTest } from '../settings/globs.ts';
import { SETTINGS_FILE, type Settings } from '../settings/schema.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { loadGeneratedAttribute } from './attributes.ts';
import { isBuildOutput, isLockFile } from './paths.ts';
import { readStarts } from './read-starts.ts';

const MARKER =
  /^\s*(?:\/\/|#|\/?\*+|--|<!--)\s*(?:@generated\b|(?:Code|This file (?:is|was)) (?:auto-?)?generated\b.*DO NOT EDIT)/i;
const MARKER_LINES = 10;

/** The files that no model need read, each with the reason. Only the base side can say that a file is one. */
export async function findGenerated(input: {
  files: FileDiff[];
  snapshot: Snapshot | undefined;
  settings: Settings;
  isCritical: PathTest;
}): Promise<Map<FileDiff, string>> {
  const { files, snapshot, settings, isCritical } = input;
  const isIgnored = matchGlobs(settings.ignore);
  const isNamedCritical = matchGlobs(settings.critical);
  const attributeOf = await loadGeneratedAttribute(snapshot, files);
  const reasonFor = (path: string): string | undefined => {
    if (path === SETTINGS_FILE) return undefined;
    if (isIgnored(path)) return 'ignored by the settings';
    if (isNamedCritical(path)) return undefined;
    const attribute = attributeOf(path);
    if (attribute !== undefined) return attribute ? 'marked generated in .gitattributes' : undefined;
    return isLockFile(path) ? 'lock file' : isBuildOutput(path) ? 'build output' : undefined;
  };

  const reasons = new Map<FileDiff, string>();
  const mayBeMarked: FileDiff[] = [];
  for (const file of files) {
    const reason = reasonFor(file.path);
    // Moving source into a skipped folder must not hide the edits made on the way.
    if (reason && (file.oldPath === null || reasonFor(file.oldPath))) reasons.set(file, reason);
    else if (hasBaseSide(file) && !isCritical(file.path) && attributeOf(file.path) !== false) mayBeMarked.push(file);
  }
  const paths = mayBeMarked.map(({ path }) => path);
  const starts = await readStarts(snapshot, 'base', paths);
  for (const file of mayBeMarked) {
    if (keepsMarker(file, starts.get(file.path))) reasons.set(file, 'marked generated in its header');
  }
  return reasons;
}

function hasBaseSide({ status, content }: FileDiff): boolean {
  return (status === 'modified' || status === 'deleted') && content !== 'binary';
}

function keepsMarker({ status, hunks: [hunk] }: FileDiff, baseStart: string | undefined): boolean {
  const shown = hunk && hunk.oldStart <= MARKER_LINES ? numberLines(hunk) : [];
  const marked = shown.filter(({ text, oldLine }) => oldLine <= MARKER_LINES && MARKER.test(text));
  const isDropped = marked.length > 0 && marked.every(({ kind }) => kind === 'removed');
  if (isDropped) return status === 'deleted';
  if (marked.some(({ kind }) => kind !== 'added')) return true;
  return baseStart?.split('\n', MARKER_LINES).some((line) => MARKER.test(line)) ?? false;
}
