import type { Language, Syntax } from '../../../core/syntax/common/language.ts';
import type { Allowance } from './allowance.ts';
import { type LineEdit, withoutEdits } from './edits.ts';
import { altersFullStops, mayBeFormatting } from './guesses.ts';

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
  private readonly differences = new Map<string, Difference>();

  /** @param hollows Edits that are undone in every text. With any, the lines of `parsedHead` are not the head's. */
  constructor(
    private readonly language: Language,
    private readonly path: string,
    private readonly head: string,
    private readonly allowance: Allowance,
    private readonly hollows: LineEdit[] = [],
  ) {}

  parseHead(): Promise<Parsed> {
    this.parsedHead ??= this.parse(this.hollows.length > 0 ? this.without([]) : this.head);
    return this.parsedHead;
  }

  /** @param edits All those that lead from the base to the head. */
  differenceFromBase(base: string, edits: LineEdit[]): Promise<Difference> {
    return this.differenceFrom(this.hollows.length > 0 ? this.without(edits) : base);
  }

  /** The groups of edits that can all be undone at once without altering the head's form. */
  async formattingAmong(groups: LineEdit[][]): Promise<LineEdit[][]> {
    const candidates = groups.filter(mayBeFormatting);
    const hopeless = new Set(candidates.filter(altersFullStops));
    const isHopeful = (tried: LineEdit[][]): boolean => !tried.some((group) => hopeless.has(group));
    const isProved = async (tried: LineEdit[][]): Promise<boolean> =>
      (await this.differenceFrom(this.without(tried.flat()))) === 'formatting';

    // Where the guesses are right, the outcome of the search is all that needs a parse.
    const expected = await search(candidates, isHopeful);
    if (expected.length === 0 || (await isProved(expected))) return expected;
    if (!isSyntax(await this.parseHead())) return [];
    return search(candidates, (tried) => isHopeful(tried) && isProved(tried));
  }

  private async differenceFrom(text: string): Promise<Difference> {
    const difference = this.differences.get(text) ?? (await this.compare(text));
    this.differences.set(text, difference);
    return difference;
  }

  private async compare(text: string): Promise<Difference> {
    const head = await this.parseHead();
    if (!isSyntax(head)) return 'unknown';
    const other = await this.parse(text);
    if (!isSyntax(other)) return 'unknown';
    if (other.code !== head.code || preambleOf(text) !== preambleOf(this.head)) return 'code';
    return other.comments === head.comments ? 'formatting' : 'comments';
  }

  private without(edits: LineEdit[]): string {
    const inOrder = [...this.hollows, ...edits].sort((a, b) => a.line - b.line || a.added.length - b.added.length);
    return withoutEdits(this.head, inOrder);
  }

  private parse(text: string): Promise<Parsed> {
    return this.allowance.spend(text, (body) => this.language.parse(body, this.path));
  }
}

/** Grows a set of groups that passes the test, halving those that do not. */
async function search(
  groups: LineEdit[][],
  passes: (tried: LineEdit[][]) => boolean | Promise<boolean>,
): Promise<LineEdit[][]> {
  let passed: LineEdit[][] = [];
  const queue = [groups];
  for (const [attempt, tried] of queue.entries()) {
    if (tried.length === 0 || attempt === MAX_ATTEMPTS) break;
    const together = [...passed, ...tried];
    if (await passes(together)) passed = together;
    else if (tried.length > 1) queue.push(tried.slice(0, tried.length >> 1), tried.slice(tried.length >> 1));
  }
  return passed;
}
