import { type ChangedRange, findEdits } from './edits.ts';

const CONTEXT_LINES = 3;
const MAX_HEADING_BYTES = 80;
const WHOLE_UTF8_CHARACTERS =
  /^(?:[^\x80-\xff]|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3})*/;

/** The hunks between two different texts. All three have one character for each byte. */
export function writeHunks(before: string, after: string, timeout: number): string {
  const olds = splitLines(before);
  const news = splitLines(after);
  const output: string[] = [];
  const write = (sign: string, lines: string[]): void => {
    if (lines.length > 0) output.push(sign + lines.join(sign));
    if (lines.at(-1)?.endsWith('\n') === false) output.push('\n\\ No newline at end of file\n');
  };
  let heading = '';
  let searched = 0;
  for (const { edits, oldStart, oldEnd, newStart, newEnd } of groupNearby(findEdits(olds, news, timeout))) {
    const above = Math.min(CONTEXT_LINES, oldStart);
    const below = Math.min(CONTEXT_LINES, olds.length - oldEnd);
    let at = oldStart - above;
    heading = headingIn(olds.slice(searched, at)) ?? heading;
    searched = at;
    output.push(`@@ -${range(at, oldEnd + below)} +${range(newStart - above, newEnd + below)} @@${heading}\n`);
    for (const edit of edits) {
      write(' ', olds.slice(at, edit.oldStart));
      write('-', olds.slice(edit.oldStart, edit.oldEnd));
      write('+', news.slice(edit.newStart, edit.newEnd));
      at = edit.oldEnd;
    }
    write(' ', olds.slice(at, at + below));
  }
  return output.join('');
}

/** Each keeps its line feed, so that a last line without one differs. */
function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function groupNearby(edits: ChangedRange[]): (ChangedRange & { edits: ChangedRange[] })[] {
  const groups: (ChangedRange & { edits: ChangedRange[] })[] = [];
  for (const edit of edits) {
    const last = groups.at(-1);
    if (last && edit.oldStart - last.oldEnd <= 2 * CONTEXT_LINES) {
      Object.assign(last, { oldEnd: edit.oldEnd, newEnd: edit.newEnd }).edits.push(edit);
    } else {
      groups.push({ ...edit, edits: [edit] });
    }
  }
  return groups;
}

/** Git's default: the last line that begins like an identifier. */
function headingIn(lines: string[]): string | undefined {
  const line = lines.findLast((text) => /^[A-Za-z_$]/.test(text));
  const start = line?.slice(0, MAX_HEADING_BYTES).replace(/[ \t\r\n]+$/, '');
  return start && ` ${WHOLE_UTF8_CHARACTERS.exec(start)?.[0]}`;
}

function range(start: number, end: number): string {
  if (end === start) return `${start},0`;
  return end - start === 1 ? `${end}` : `${start + 1},${end - start}`;
}
