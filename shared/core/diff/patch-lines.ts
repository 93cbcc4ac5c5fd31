import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { asBuffer, encodingOf } from './decode.ts';

const COLOUR = '\x1b\\[[0-9;]*m';
const COLOURED_HEADER = new RegExp(`(?:^|\\n)${COLOUR}(?:diff |--- |@@ )`);
/** Room for two quoted paths of the greatest length. Regular expressions overflow the stack on far longer lines. */
const MAX_HEADER_CHARS = 40_000;

/**
 * A cursor over a patch, with what a shell or an editor did to it undone. Each character of a line stands for one
 * byte, since one file that does not decode must not spoil the others.
 */
export class PatchLines {
  /** The number of the current line, from 1. */
  number = 1;
  /** Whether the current file's part was saved with CRLF, so that one CR of each line is not content. */
  savedWithCrlf = false;
  private readonly text: string;
  private start = 0;
  private end: number;

  /** @param roomFor How many bytes of a file's hunks are kept. */
  constructor(
    bytes: Uint8Array,
    readonly roomFor: (path: string) => number,
  ) {
    const saved = asUtf8(bytes)
      .toString('latin1')
      .replace(/^\xef\xbb\xbf/, '');
    const text = saved.includes('\n') ? saved : saved.replaceAll('\r', '\n');
    this.text = COLOURED_HEADER.test(text) ? text.replace(new RegExp(COLOUR, 'g'), '') : text;
    this.end = this.endOfLine(0);
  }

  get isBlank(): boolean {
    return !/[^ \t\r\n]/.test(this.text);
  }

  get done(): boolean {
    return this.start >= this.text.length;
  }

  /** The current line as a file's content. */
  get content(): string {
    const line = this.text.slice(this.start, this.end);
    return this.savedWithCrlf && line.endsWith('\r') ? line.slice(0, -1) : line;
  }

  /** The current line as the patch's own syntax, where a CR never belongs. */
  get header(): string {
    let end = this.end;
    while (end > this.start && this.text[end - 1] === '\r') end--;
    return this.text.slice(this.start, Math.min(end, this.start + MAX_HEADER_CHARS));
  }

  get endsWithCr(): boolean {
    return this.text[this.end - 1] === '\r';
  }

  nextStartsWith(prefix: string): boolean {
    return this.text.startsWith(prefix, this.end + 1);
  }

  advance(): void {
    this.start = this.end + 1;
    this.end = this.endOfLine(this.start);
    this.number++;
  }

  /** Leaves the cursor where it was, however far `look` moves it. */
  peek<Result>(look: () => Result): Result {
    const { start, end, number } = this;
    try {
      return look();
    } finally {
      Object.assign(this, { start, end, number });
    }
  }

  private endOfLine(from: number): number {
    const end = this.text.indexOf('\n', from);
    return end < 0 ? this.text.length : end;
  }
}

/** UTF-8 is left as bytes, because decoding would hide which of them are faulty. */
function asUtf8(bytes: Uint8Array): Buffer {
  return encodingOf(bytes) === 'utf-8' ? asBuffer(bytes) : Buffer.from(legacyHookDecode(bytes));
}
