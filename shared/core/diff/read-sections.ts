import { MAX_PATH_BYTES } from '../base/limits.ts';
import {
  isNameOf,
  parseFileLine,
  pathOfGitLine,
  pathOfPair,
  pathOfPlainPair,
  unquote,
  withoutPadding,
} from './header-paths.ts';
import { bazaarHeader, binaryPath, oneLineChange, perforceHeader } from './one-line-changes.ts';
import type { PatchLines } from './patch-lines.ts';
import { isFragment, readHunks, removePadding } from './read-hunks.ts';
import { emptySection, invalidPatch, type Section } from './section.ts';
import { atProperties, atSvnEntry, readProperties, readSvnEntry, skipNamesOfProperties } from './svn.ts';

const GIT_LINE = 'diff --git ';
const COMMIT_LINE = /^(?:From|commit) [0-9a-f]{7,64}(?: |$)/;
const EXTENDED_HEADER =
  /^(old mode|new mode|new file mode|deleted file mode|(?:rename|copy) (?:from|to)|index|(?:dis)?similarity index) (.+)$/s;
const EMPTY_BLOBS = [
  'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391',
  '473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813',
];

/** Each file's part of the patch, in order. Mail headers, commit messages and diffstats are passed over. */
export function* readSections(lines: PatchLines): Generator<Section> {
  let commit = 0;
  // Git applies a whole hunk even in a commit message, so only scraps of one are passed over there.
  let inMessage = false;
  let isFromGit = true;
  while (!lines.done) {
    const line = lines.header;
    const start = lines.number;
    let section: Section | undefined;
    if (line.startsWith(GIT_LINE)) {
      inMessage = false;
      section = readGitSection(lines, emptySection(commit), isFromGit);
    } else if (atNames(lines) && !(inMessage && quotesFragment(lines))) {
      inMessage = false;
      if (skipNamesOfProperties(lines)) continue;
      section = emptySection(commit);
      readNamesAndHunks(lines, section);
    } else if (COMMIT_LINE.test(line)) {
      commit++;
      inMessage = line.startsWith('From');
    } else if (line === '---') {
      inMessage = false;
    } else if (!inMessage || line.startsWith('diff --')) {
      refuseUnreadable(line, lines);
      if (atSvnEntry(lines) || line === '# HG changeset patch') isFromGit = false;
      section = readOtherSection(lines, commit);
      refuseLongPaths(lines, section?.path, section?.oldPath);
    }
    if (section) yield section;
    if (lines.number === start) lines.advance();
  }
}

function atNames(lines: PatchLines): boolean {
  return lines.header.startsWith('--- ') && lines.nextStartsWith('+++ ');
}

/** A change that begins with neither "diff --git" nor "---". */
function readOtherSection(lines: PatchLines, commit: number): Section | undefined {
  const filled = (fields: Partial<Section> | undefined): Section | undefined =>
    fields && { ...emptySection(commit), ...fields };
  if (atSvnEntry(lines)) return filled(readSvnEntry(lines));
  if (atProperties(lines)) return filled(readProperties(lines));
  const bazaar = filled(bazaarHeader(lines.header));
  if (bazaar) return readBazaarSection(lines, bazaar);
  const perforce = filled(perforceHeader(lines.header));
  return perforce ? readPerforceSection(lines, perforce) : filled(oneLineChange(lines.header));
}

function readBazaarSection(lines: PatchLines, section: Section): Section {
  lines.advance();
  if (atNames(lines)) {
    readNamesAndHunks(lines, section, '');
  } else if (binaryPath(lines.header)) {
    section.content = 'binary';
    lines.advance();
  } else if (section.status === 'modified' && section.newMode === null) {
    section.unshown = 'content';
  }
  return section;
}

function readPerforceSection(lines: PatchLines, section: Section): Section | undefined {
  lines.savedWithCrlf = lines.endsWithCr;
  do lines.advance();
  while (!lines.done && lines.header === '');
  if (atNames(lines)) return undefined;
  if (lines.header.startsWith('@@')) readHunks(lines, section);
  else if (section.content === 'text') section.unshown = 'content';
  return section;
}

function quotesFragment(lines: PatchLines): boolean {
  return lines.peek(() => {
    lines.advance();
    lines.advance();
    return isFragment(lines);
  });
}

/** @param isFromGit False where Subversion or Mercurial wrote git's format, in which they give no `index` line. */
function readGitSection(lines: PatchLines, section: Section, isFromGit: boolean): Section | undefined {
  const names = lines.header.slice(GIT_LINE.length);
  section.path = pathOfGitLine(names) ?? pathOfGitLine(withoutPadding(names)) ?? '';
  let edited = false;
  // A name may end in a space. Other values do only where a terminal padded every line.
  let padded: boolean | undefined;
  for (lines.advance(); ; lines.advance()) {
    const [, name, value] = EXTENDED_HEADER.exec(lines.header) ?? [];
    if (name === undefined || value === undefined) break;
    padded ??= value.endsWith(' ');
    applyHeader(section, name, padded ? withoutPadding(value) : value);
    if (name === 'similarity index' && !value.startsWith('100%')) edited = true;
  }
  const line = lines.header;
  if (!isFromGit && section.status === 'copied') section.oldPath &&= section.oldPath.replace(/@\d+$/, '');
  const isEmptyFile =
    section.status === 'added' && section.newBlob === null && (!isFromGit || line.startsWith(GIT_LINE));
  if (atNames(lines) && skipNamesOfProperties(lines)) {
    if (section.status === 'modified' && section.oldMode === section.newMode) return undefined;
  } else if (atNames(lines)) {
    readNamesAndHunks(lines, section, names);
  } else if (line.startsWith('GIT binary patch') || line.startsWith('Binary files ')) {
    section.content = 'binary';
    section.path ||= binaryPath(line) ?? '';
    lines.advance();
  } else if (edited || !(isEmptyFile || isWholeWithoutHunks(section))) {
    throw invalidPatch(lines.number, section.path, "a file's header has no changes after it, so it was cut short");
  }
  if (!section.path) throw invalidPatch(lines.number, '', 'a "diff --git" line does not name a file');
  refuseLongPaths(lines, section.path, section.oldPath);
  return section;
}

function applyHeader(section: Section, name: string, value: string): void {
  if (name === 'old mode' || name === 'deleted file mode') section.oldMode = value;
  if (name === 'new mode' || name === 'new file mode') section.newMode = value;
  if (name === 'new file mode') section.status = 'added';
  if (name === 'deleted file mode') section.status = 'deleted';
  if (name.endsWith(' from')) section.oldPath = unquote(value);
  if (name.endsWith(' to')) {
    section.path = unquote(value);
    section.status = name === 'rename to' ? 'renamed' : 'copied';
  }
  if (name === 'index') {
    const [, oldBlob = null, newBlob = null, mode] = /^(\w+)\.\.(\w+)(?: (\d+))?/.exec(value) ?? [];
    Object.assign(section, { oldBlob, newBlob }, mode ? { oldMode: mode, newMode: mode } : {});
  }
}

/** True of an empty file, a pure rename or copy, a mode change, and a deletion written by `git diff -D`. */
function isWholeWithoutHunks({ status, oldMode, newMode, oldBlob, newBlob }: Section): boolean {
  if (status === 'deleted') return true;
  if (status === 'added') return newBlob !== null && EMPTY_BLOBS.some((id) => id.startsWith(newBlob));
  return oldBlob === newBlob && (status !== 'modified' || (oldMode !== null && newMode !== null));
}

/** @param gitNames The rest of the `diff --git` line, if there is one. */
function readNamesAndHunks(lines: PatchLines, section: Section, gitNames?: string): void {
  lines.savedWithCrlf = lines.endsWithCr;
  const before = parseFileLine(lines.header);
  const padding = lines.header.slice(withoutPadding(lines.header).length);
  lines.advance();
  const after = parseFileLine(lines.header);
  refuseLongPaths(lines, before.name, after.name);
  if (before.isUnclear || after.isUnclear) throw invalidPatch(lines.number, '', 'a file name has a tab in it');
  if (gitNames !== undefined && section.path) {
    // Git goes by these two lines, so the first could pass source off as a lock file.
    const { path, oldPath } = section;
    if (!isNameOf(oldPath ?? path, before.name, gitNames) || !isNameOf(path, after.name, gitNames)) {
      throw invalidPatch(lines.number, path, 'the "---" and "+++" lines name another file than the lines above them');
    }
  }
  section.path ||= (gitNames === undefined ? pathOfPlainPair : pathOfPair)(before.name, after.name);
  if (!section.path) throw invalidPatch(lines.number, '', 'the "---" and "+++" lines do not name a file');
  lines.advance();
  readHunks(lines, section);
  if (padding) removePadding(section, padding);
  // Reproducible builds date every file at the epoch, so the hunks must agree that a side is empty.
  const hasContext = section.hunks.some((hunk) => hunk.lines.some((line) => line[0] === ' '));
  if (before.absent && !hasContext && section.deletions === 0) section.status = 'added';
  if (after.absent && !hasContext && section.additions === 0) section.status = 'deleted';
}

function refuseLongPaths(lines: PatchLines, ...paths: Array<string | null | undefined>): void {
  if (paths.every((path) => !path || path.length <= MAX_PATH_BYTES)) return;
  throw invalidPatch(lines.number, '', `a path is over the limit of ${MAX_PATH_BYTES} bytes`, 'Shorten it.');
}

/** Lines that stand for a change which cannot be read. Passing over them would drop that change in silence. */
function refuseUnreadable(line: string, lines: PatchLines): void {
  const merged = /^(?:diff --(?:cc|combined)|\* Unmerged path) (.+)/.exec(line)?.[1];
  if (merged) {
    const fix = 'Compare with one parent instead: `git diff HEAD` during a merge, or `git diff MERGE^ MERGE` after it.';
    throw invalidPatch(lines.number, unquote(merged), 'it is the combined diff of a merge', fix);
  }
  const [, folder, name] = /^Only in ([^:]+): (.+)/.exec(line) ?? [];
  if (name) {
    const fix = 'Make it again with `diff -ruN`, which includes added and deleted files.';
    throw invalidPatch(lines.number, `${folder}/${name}`, 'the file is named but its content is left out', fix);
  }
  if (line.startsWith('@@ -')) throw invalidPatch(lines.number, '', 'a hunk has no "---" and "+++" lines above it');
  if (line.startsWith('*** ') && lines.nextStartsWith('--- ')) {
    throw invalidPatch(lines.number, '', 'it is a context diff', 'Make it again with `diff -u` or `git diff`.');
  }
}
