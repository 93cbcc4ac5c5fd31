import type { FileDiff } from '../../../core/diff/file-diff.ts';
import type { Language, Syntax } from '../../../core/syntax/common/language.ts';
import type { Allowance } from './allowance.ts';
import { type LineEdit, splitEdit } from './edits.ts';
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
  /** Whether the edits may touch only comments. */
  comments: boolean;
  /** Whether to look for a new syntax error. */
  errors: boolean;
  /** Whether the file must be split, and so needs the lines at which its definitions begin. */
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

/** Proofs of formatting and the splitting of files save money, so they get a larger allowance than syntax checks. */
export interface Allowances {
  proofs: Allowance;
  checks: Allowance;
}

export function usesProofAllowance({ formatting, boundaries, flaggedLines }: Questions): boolean {
  return formatting !== undefined || boundaries || flaggedLines.length > 0;
}

export async function examineFile(questions: Questions, sides: Sides, allowances: Allowances): Promise<Answers> {
  const { file, language, edits, formatting, flaggedLines } = questions;
  const usesProofs = usesProofAllowance(questions) && !allowances.proofs.isSpent;
  const allowance = usesProofs ? allowances.proofs : allowances.checks;
  const prover = new Prover(language, file.path, sides.head, allowance);
  const answers: Answers = {};
  if (formatting === 'whole' || questions.comments) answers.difference = await prover.differenceFrom(sides.base);
  if (answers.difference === 'formatting') return { ...answers, reformattedLines: new Set(flaggedLines) };

  if (formatting && edits.length > 1) {
    const proved = new Set(await prover.formattingAmong(edits));
    // If every hunk is formatting but the file is not, the real edit is one that hunks omit, such as the final newline.
    if (proved.size === edits.length) proved.clear();
    answers.formattingHunks = new Set(edits.flatMap((hunk, index) => (proved.has(hunk) ? [index] : [])));
  }
  if (flaggedLines.length > 0) answers.reformattedLines = await findReformatted(questions, prover);

  if (!questions.boundaries && !questions.errors) return answers;
  const head = await prover.parseHead();
  if (head === 'gave up') return answers;
  if (isSyntax(head)) return questions.boundaries ? { ...answers, boundaries: head.boundaries } : answers;
  if (!questions.errors) return answers;
  // The head may have used up the allowance for checks, and a likely error should not be lost to that.
  const base = await allowances.proofs.spend(sides.base, (text) => language.parse(text, file.path));
  return isSyntax(base) ? { ...answers, errorLine: head.errorLine } : answers;
}

/** The flagged lines that were only reformatted. Tries each line's hunk, then its run of changes, then the line alone. */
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
