import type { Language, Syntax } from '../../syntax/language.ts';
import type { Allowance } from './allowance.ts';
import { type Edit, withoutEdits } from './edits.ts';
import { mayBeFormatting } from './guesses.ts';

export type Difference = 'formatting' | 'comments' | 'code' | 'unknown';
type Parsed = Awaited<ReturnType<Language['parse']>>;

/** Parses that one search may spend on telling formatting from the real edits among it. */
const MAX_ATTEMPTS = 12;

/** What the system reads before any parser does: a byte order mark, and a shebang with its line ending. */
const preambleOf = (text: string): string | undefined => /^\uFEFF?(?:#![^\n]*)?/.exec(text)?.[0];

export function isSyntax(parsed: Parsed): parsed is Syntax {
  return parsed !== 'gave up' && 'code' in parsed;
}

/** Compares other texts with the head side of one file. */
export class Prover {
  /** Unset until something needs it. */
  parsedHead: Promise<Parsed> | undefined;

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

  async differenceFrom(text: string): Promise<Difference> {
    const head = await this.parseHead();
    if (!isSyntax(head)) return 'unknown';
    const other = await this.parse(text);
    if (!isSyntax(other)) return 'unknown';
    if (other.code !== head.code || preambleOf(text) !== preambleOf(this.head)) return 'code';
    return other.comments === head.comments ? 'formatting' : 'comments';
  }

  /** The groups of edits that can all be undone at once without altering the head's form. */
  async formattingAmong(groups: Edit[][]): Promise<Edit[][]> {
    let proved: Edit[][] = [];
    const queue = [groups.filter(mayBeFormatting)];
    for (const [attempt, tried] of queue.entries()) {
      if (tried.length === 0 || attempt === MAX_ATTEMPTS || !isSyntax(await this.parseHead())) break;
      const together = [...proved, ...tried];
      const edits = together.flat().sort((a, b) => a.line - b.line || a.added.length - b.added.length);
      if ((await this.differenceFrom(withoutEdits(this.head, edits))) === 'formatting') proved = together;
      else if (tried.length > 1) queue.push(tried.slice(0, tried.length >> 1), tried.slice(tried.length >> 1));
    }
    return proved;
  }

  private parse(text: string): Promise<Parsed> {
    return this.allowance.spend(text, (body) => this.language.parse(body, this.path));
  }
}
