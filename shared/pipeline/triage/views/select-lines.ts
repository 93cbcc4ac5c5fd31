import { type DiffLine, type Hunk, numberLines } from '../../../core/diff/file-diff.ts';

const SIGNS = { added: '+', removed: '-', context: ' ' } as const;

/**
 * Some of a diff's lines, under their own numbers.
 * @param show Gives a line's text, or undefined to leave it out.
 */
export function selectLines(hunks: Hunk[], show: (line: DiffLine) => string | undefined): Hunk[] {
  const selected: Hunk[] = [];
  for (const hunk of hunks) {
    let open: Hunk | undefined;
    for (const line of numberLines(hunk)) {
      const text = show(line);
      if (text === undefined) {
        open = undefined;
        continue;
      }
      if (!open) {
        open = { oldStart: line.oldLine, newStart: line.newLine, heading: '', lines: [] };
        selected.push(open);
      }
      open.lines.push(SIGNS[line.kind] + text);
    }
  }
  return selected;
}
