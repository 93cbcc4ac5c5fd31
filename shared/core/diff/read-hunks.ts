import { MAX_FILE_DIFF_BYTES } from '../base/limits.ts';
import type { Hunk } from './file-diff.ts';
import { withoutPadding } from './header-paths.ts';
import type { PatchLines } from './patch-lines.ts';
import { emptySection, invalidPatch, NO_NEWLINE, type Section } from './section.ts';

const HUNK_HEADER = /^@@ -(\d{1,10})(?:,(\d{1,10}))? \+(\d{1,10})(?:,(\d{1,10}))? @@ ?(.*)$/s;
/** A mail's signature, the rule above a diffstat, or a MIME boundary. */
const SEPARATOR = /^(?:--|---|-{10}[\w.-]*) *$/;

/** Reads the hunks at the cursor into the section. Only the headers' counts tell content from syntax. */
export function readHunks(lines: PatchLines, section: Section): void {
  if (!lines.header.startsWith('@@')) {
    throw invalidPatch(lines.number, section.path, 'no hunk follows the file names, so it was probably cut short');
  }
  while (lines.header.startsWith('@@')) {
    readHunk(lines, section);
    refuseUncountedLines(lines, section);
  }
  if (section.bytes > MAX_FILE_DIFF_BYTES) {
    section.content = 'oversized';
    if (section.bytes <= lines.roomFor(section.path)) section.largeHunks = section.hunks;
    section.hunks = [];
  }
}

/** Whether the lines at the cursor are no hunk, or too few for their header, so that git would not apply them. */
export function isFragment(lines: PatchLines): boolean {
  if (!HUNK_HEADER.test(lines.header)) return !/^@@ -\d/.test(lines.header);
  try {
    readHunk(lines, emptySection(0));
    return false;
  } catch {
    return true;
  }
}

function readHunk(lines: PatchLines, section: Section): void {
  const header = HUNK_HEADER.exec(lines.header);
  if (!header) throw invalidPatch(lines.number, section.path, 'the hunk header is not like "@@ -1,2 +1,3 @@"');
  let oldLeft = Number(header[2] ?? 1);
  let newLeft = Number(header[4] ?? 1);
  // An empty side is numbered by the line before it.
  const hunk: Hunk = {
    oldStart: Number(header[1]) + (oldLeft === 0 ? 1 : 0),
    newStart: Number(header[3]) + (newLeft === 0 ? 1 : 0),
    heading: header[5] ?? '',
    lines: [],
  };
  const room = lines.roomFor(section.path);
  if (section.bytes <= room) section.hunks.push(hunk);
  section.bytes += header[0].length + 1;

  for (lines.advance(); oldLeft > 0 || newLeft > 0 || lines.content[0] === '\\'; lines.advance()) {
    if (lines.done) throw invalidPatch(lines.number - 1, section.path, 'it is cut short in the middle of a hunk');
    let line = lines.content;
    // Editors and mailers strip the space from a blank context line.
    if (line === '' || line === '\r') line = ` ${line}`;
    const sign = line[0];
    if (sign === '\\') {
      const last = hunk.lines.pop();
      if (last !== undefined) hunk.lines.push(last.endsWith(NO_NEWLINE) ? last : last + NO_NEWLINE);
      continue;
    }
    if (sign !== '+' && sign !== '-' && sign !== ' ') {
      throw invalidPatch(lines.number, section.path, 'a hunk ends too soon, so lines were lost or wrapped');
    }
    if (sign !== '+') oldLeft--;
    if (sign !== '-') newLeft--;
    if (oldLeft < 0 || newLeft < 0) throw miscounted(lines, section);
    if (sign === '+') section.additions++;
    if (sign === '-') section.deletions++;
    section.bytes += line.length + 1;
    if (section.bytes <= room) hunk.lines.push(line);
  }
}

/** Spaces that end a file's `---` line and every line below it were added by whatever saved the patch. */
export function removePadding({ hunks }: Section, padding: string): void {
  const endOf = (line: string): number => line.length - (line.endsWith(NO_NEWLINE) ? 1 : 0);
  const isPadded = (line: string): boolean => endOf(line) > padding.length && line.endsWith(padding, endOf(line));
  if (!hunks.every(({ lines }) => lines.every(isPadded))) return;
  for (const hunk of hunks) {
    hunk.heading = withoutPadding(hunk.heading);
    hunk.lines = hunk.lines.map((line) => line.slice(0, endOf(line) - padding.length) + line.slice(endOf(line)));
  }
}

/** Changed lines past a hunk's counts would otherwise be skipped as prose, and nobody would read them. */
function refuseUncountedLines(lines: PatchLines, section: Section): void {
  while (!lines.done && (lines.header === '' || lines.header[0] === ' ')) lines.advance();
  const line = lines.header;
  if (!/^[+-]/.test(line) || SEPARATOR.test(line)) return;
  if (!(line.startsWith('--- ') && lines.nextStartsWith('+++ '))) throw miscounted(lines, section);
}

function miscounted(lines: PatchLines, section: Section): Error {
  return invalidPatch(lines.number, section.path, 'a hunk does not have the lines that its header counts');
}
