// Git calls a UTF-16 file binary, so its hunks are made here from its two sides.
import { MAX_FILE_DIFF_BYTES } from '../base/limits.ts';
import { decodeText, encodingOf, REPLACEMENT } from './decode.ts';
import type { FileDiff, Hunk } from './file-diff.ts';
import { countLines, NO_NEWLINE } from './section.ts';
import { hunksBetween } from './text-hunks.ts';

/** Finding a diff takes time in step with the lines, for each edit. */
const MAX_LINES = 100_000;
/** Whatever reads these kinds of file honours a BOM. */
const HONOURS_BOM =
  /\.(?:txt|md|[ct]sv|json|ya?ml|xml|xaml|resx|config|\w+proj|ini|inf|reg|rc|strings|sql|ps[dm]?1|cs|vbs?|cpp|h|log)$/i;

/** The file with its hunks, or as it was if its sides are not text. A side that has no file is empty. */
export function withUtf16Hunks(file: FileDiff, base: Uint8Array, head: Uint8Array): FileDiff {
  const [before, after] = [decodeText(base), decodeText(head)];
  if (before === undefined || after === undefined) return file;
  const [from, to] = [encodingOf(base), encodingOf(head)];
  const isConverted = from !== to && base.length > 0 && head.length > 0;
  const hunks = hunksOf(before, after);
  // A conversion may change no letter, and still break whatever reads the file.
  if (hunks.length === 0) hunks.push(replacing(linesOf(before).slice(0, 1), linesOf(after).slice(0, 1)));
  const lines = hunks.flatMap((hunk) => hunk.lines);
  if (lines.length === 0 || (to !== 'utf-8' && mayHideCommands(file, lines))) return file;

  const counted = { ...file, additions: countLines(hunks, '+'), deletions: countLines(hunks, '-'), hunks: [] };
  if (lines.join('\n').length > MAX_FILE_DIFF_BYTES) return { ...counted, content: 'oversized' };
  if (lines.some((line) => line[0] !== ' ' && line.includes(REPLACEMENT)))
    return { ...counted, content: 'undecodable' };
  const heading = isConverted ? `the file's encoding changes from ${from} to ${to}` : '';
  return { ...counted, content: 'text', hunks: hunks.map((hunk) => ({ ...hunk, heading })) };
}

/** A shell ignores the BOM, and runs as two ASCII letters what a reviewer would see as one Chinese character. */
function mayHideCommands({ path }: FileDiff, lines: string[]): boolean {
  return !HONOURS_BOM.test(path) && lines.some((line) => line[0] === '+' && /[\u0100-\uffff]/.test(line));
}

function hunksOf(before: string, after: string): Hunk[] {
  const [removed, added] = [linesOf(before), linesOf(after)];
  const shortest = removed.length + added.length <= MAX_LINES ? hunksBetween(before, after) : undefined;
  return (
    shortest?.map((hunk) => ({ ...hunk, lines: hunk.lines.map((line) => line.replace(NO_NEWLINE, '')) })) ?? [
      replacing(removed, added),
    ]
  );
}

function replacing(removed: string[], added: string[]): Hunk {
  const lines = removed.map((line) => `-${line}`).concat(added.map((line) => `+${line}`));
  return { oldStart: 1, newStart: 1, heading: '', lines };
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}
