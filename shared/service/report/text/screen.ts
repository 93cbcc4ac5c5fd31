import picocolors from 'picocolors';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { printable, printableLine } from '../printable.ts';

export interface ScreenOptions {
  color: boolean;
  /** In columns. Infinity for a pipe, where a whole line is easier to search. */
  width: number;
}

export type Paint = (text: string) => string;

const NARROWEST_TEXT = 10;
/** ASCII, common punctuation and box drawing: each is a grapheme of one column. */
const SIMPLE_TEXT = /^[ -~·–—…→─-╿]*$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour begins with ESC
const COLOR = /\x1b\[\d+m/g;
let graphemes: Intl.Segmenter | undefined;

/** Spares simple text the segmenter, which is slow to make and to use. */
function columns(text: string): number {
  const visible = text.replace(COLOR, '');
  return SIMPLE_TEXT.test(visible) ? visible.length : stringWidth(text);
}

/** Lays text out for one terminal. `prose` and `table` make their text printable; the others take it as it is. */
export class Screen {
  readonly colors: ReturnType<typeof picocolors.createColors>;
  readonly width: number;

  constructor({ color, width }: ScreenOptions) {
    this.colors = picocolors.createColors(color);
    this.width = width;
  }

  /** Wraps at spaces, after `prefix` on the first line and under it on the rest. */
  wrap(text: string, prefix = ''): string {
    const indent = columns(prefix);
    const wrapped = Number.isFinite(this.width) ? wrapAnsi(text, this.room(indent), { hard: true }) : text;
    return prefix + wrapped.replace(/\n(?=.)/g, `\n${' '.repeat(indent)}`);
  }

  prose(text: string, prefix = '', paint: Paint = String): string {
    return this.wrap(paint(printable(text.trim()).replaceAll('\t', '  ')), prefix);
  }

  /** Cuts one line of code into rows that fit beside a gutter, keeping every space. */
  rows(code: string, gutterWidth: number): string[] {
    const room = this.room(gutterWidth);
    if (!Number.isFinite(room)) return [code];
    graphemes ??= new Intl.Segmenter();
    const rows: string[] = [];
    let row = '';
    let used = 0;
    for (const { segment } of graphemes.segment(code)) {
      const width = columns(segment);
      if (used + width > room) {
        rows.push(row);
        row = '';
        used = 0;
      }
      row += segment;
      used += width;
    }
    return [...rows, row];
  }

  /** Aligned columns under a heading row. A table too wide for the terminal becomes one wrapped line a row. */
  table(heading: string[], body: string[][], paint: (cell: string, column: number) => string = String): string {
    const rows = [heading, ...body].map((row) => row.map(printableLine));
    const widths = heading.map((_, column) => Math.max(...rows.map((row) => columns(row[column] ?? ''))));
    const fits = widths.slice(0, -1).reduce((sum, width) => sum + width + 2, 0) + NARROWEST_TEXT <= this.width;
    const layOut = (row: string[], index: number): string => {
      const cells = row.map((cell, column) => (index === 0 ? this.colors.dim(cell) : paint(cell, column)));
      if (!fits) return this.wrap(cells.slice(1).join('  '), `${cells[0]}  `);
      const padded = cells.map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) + 2 - columns(cell)));
      return this.wrap(cells.at(-1) ?? '', padded.slice(0, -1).join(''));
    };
    return rows.map(layOut).join('\n');
  }

  private room(indent: number): number {
    return Math.max(NARROWEST_TEXT, this.width - indent);
  }
}
