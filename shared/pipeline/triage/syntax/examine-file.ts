import type { FileDiff } from '../../../core/diff/file-diff.ts';
import type { Language, Syntax } from '../../../core/syntax/common/language.ts';
import { validate } from '../../../core/syntax/languages.ts';
import type { Allowance } from './allowance.ts';
import { type LineEdit, splitEdit } from './edits.ts';
import { findHollows } from './hollows.ts';
import { outlineOf } from './outline.ts';
import { type Difference, isSyntax, Prover } from './prover.ts';
import type { Sides } from './sides.ts';

/** What is worth finding out about one file. */
export interface Questions {
  file: FileDiff;
  language: Language;
  /** The edits of each hunk. */
  edits: LineEdit[][];
  /** Whether the whole file, or some hunk, may be formatting. */
  formatting: 'whole' | 'part' | undefined;
  comments: boolean;
  errors: boolean;
  boundaries: boolean;
  /** Added lines that a check would report. */
  flaggedLines: number[];
}

export interface Answers {
  /** Between the two whole sides. */
  difference?: Difference;
  /** In a file with real edits too, the indexes of the hunks that are proved to be formatting. */
  formattingHunks?: Set<number>;
  /** Those of the flagged lines that are proved to be merely reformatted. */
  reformattedLines?: Set<number>;
  /** Where the head fails to parse, if the base does parse. */
  errorLine?: number | undefined;
  boundaries?: Syntax['boundaries'];
}

/** Proofs and chunking save money, so they may take longer than the checks, which only add to a review. */
export interface Allowances {
  proofs: Allowance;
  checks: Allowance;
}

/** What reading and outlining a character costs, against parsing one. */
const READING_COST = 0.1;

export function needsProver({ formatting, boundaries, flaggedLines }: Questions): boolean {
  return formatting !== undefined || boundaries || flaggedLines.length > 0;
}

export async function examineFile(questions: Questions, sides: Sides, allowances: Allowances): Promise<Answers> {
  const { file, language, edits, formatting, flaggedLines } = questions;
  const usesProofs = needsProver(questions) && !allowances.proofs.isSpent;
  const allowance = usesProofs ? allowances.proofs : allowances.checks;
  const all = edits.flat();
  const hollows = formatting && !questions.boundaries ? await findHollows(language, sides, all, allowance) : [];
  const prover = new Prover(language, file.path, sides.head, allowance, hollows);
  const answers: Answers = {};
  if (formatting === 'whole' || questions.comments)
    answers.difference = await prover.differenceFromBase(sides.base, all);
  if (answers.difference === 'formatting') return { ...answers, reformattedLines: new Set(flaggedLines) };

  if (formatting && edits.length > 1) {
    const proved = new Set(await prover.formattingAmong(edits));
    // Then the sides differ in what hunks do not record, such as the final newline.
    if (proved.size === edits.length) proved.clear();
    answers.formattingHunks = new Set(edits.flatMap((hunk, index) => (proved.has(hunk) ? [index] : [])));
  }
  if (flaggedLines.length > 0) answers.reformattedLines = await findReformatted(questions, prover);

  const head = questions.boundaries ? await prover.parseHead() : await prover.parsedHead;
  if (head === 'gave up') return answers;
  if (head && isSyntax(head)) return questions.boundaries ? { ...answers, boundaries: head.boundaries } : answers;
  return questions.errors ? { ...answers, errorLine: await findNewError(questions, sides, allowances) } : answers;
}

async function findNewError(
  { file, language, edits }: Questions,
  sides: Sides,
  allowances: Allowances,
): Promise<number | undefined> {
  const check = (text: string): ReturnType<typeof validate> => validate(language, text, file.path);
  const outlined = await allowances.checks.spend(outlineOf(sides.head, edits.flat()), check);
  allowances.checks.charge(sides.head.length * READING_COST);
  if (typeof outlined === 'string') return undefined;
  // The checks' allowance may have ended with the outline, and a likely error should not be lost.
  const head = await allowances.proofs.spend(sides.head, check);
  if (typeof head === 'string') return undefined;
  return (await allowances.proofs.spend(sides.base, check)) === 'valid' ? head.errorLine : undefined;
}

/** Tries the hunk around each flagged line, then its run of changed lines, then the line itself. */
async function findReformatted({ edits, flaggedLines }: Questions, prover: Prover): Promise<Set<number>> {
  const runs = edits.flat();
  const open = new Set(flaggedLines);
  const linesOf = (group: LineEdit[]): number[] => group.flatMap(({ line, added }) => added.map((_, at) => line + at));
  for (const groups of [edits, runs.map((run) => [run]), runs.flatMap(splitEdit).map((part) => [part])]) {
    const flagged = groups.filter((group) => linesOf(group).some((line) => open.has(line)));
    for (const line of (await prover.formattingAmong(flagged)).flatMap(linesOf)) open.delete(line);
  }
  return new Set(flaggedLines.filter((line) => !open.has(line)));
}
