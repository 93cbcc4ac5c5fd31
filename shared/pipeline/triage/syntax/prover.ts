import type { Language, Syntax } from '../../../core/syntax/common/language.ts';
import type { Allowance } from './allowance.ts';
import { type LineEdit, withoutEdits } from './edits.ts';
import { mayBeFormatting } from './guesses.ts';

export type Difference = 'formatting' | 'comments' | 'code' | 'unknown';
type Parsed = Awaited<ReturnType<Language['parse']>>;

/** How many parses may go into finding which of a file's hunks are only formatting. */
const MAX_ATTEMPTS = 12;

/** What the system reads before any parser does: a byte order mark, and a shebang with its line ending. */
const preambleOf = (text: string): string | undefined => /^\uFEFF?(?:#![^\n]*)?/.exec(text)?.[0];

export function isSyntax(parsed: Parsed): parsed is Syntax {
  return parsed !== 'gave up' && 'code' in parsed;
}

/** Proves edits to be formatting: it undoes them in the head of one file, and checks that the form stays the same. */
export class Prover {
  private parsedHead: Promise<Parsed> | undefined;

  constructor(
    private readonly language: Language,
    private readonly path: string,
    private readonly head: string,
    private readonly allowance: Allowance,
  ) {}

  parseHead(): Promise<Parsed> {
    this.parsedHead ??= this.parse(this.head);
    return this.parsedHead;
  }

  /** The groups of edits that can all be undone together. A set that fails is halved, and each half is tried. */
  async formattingAmong(groups: LineEdit[][]): Promise<LineEdit[][]> {
    let proved: LineEdit[][] = [];
    const queue = [groups.filter(mayBeFormatting)];
    for (const [attempt, tried] of queue.entries()) {
      if (tried.length === 0 || attempt === MAX_ATTEMPTS) break;
      const together = [...proved, ...tried];
      if ((await this.differenceFrom(this.without(together.flat()))) === 'formatting') proved = together;
      else if (tried.length > 1) queue.push(tried.slice(0, tried.length >> 1), tried.slice(tried.length >> 1));
    }
    return proved;
  }

  async differenceFrom(text: string): Promise<Difference> {
    const head = await this.parseHead();
    if (!isSyntax(head)) return 'unknown';
    const other = await this.parse(text);
    if (!isSyntax(other)) return 'unknown';
    if (other.code !== head.code || preambleOf(text) !== preambleOf(this.head)) return 'code';
    return other.comments === head.comments ? 'formatting' : 'comments';
  }

  private without(edits: LineEdit[]): string {
    const inOrder = edits.toSorted((a, b) => a.line - b.line || a.added.length - b.added.length);
    return withoutEdits(this.head, inOrder);
  }

  private parse(text: string): Promise<Parsed> {
    return this.allowance.spend(text, (body) => this.language.parse(body, this.path));
  }
}
