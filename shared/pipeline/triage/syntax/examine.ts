import { extname } from 'node:path/posix';
import type { FileDiff } from '../../../core/diff/file-diff.ts';
import { mayBeInvalidOnPurpose } from '../../../core/settings/path-kinds.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import { languageFor } from '../../../core/syntax/languages.ts';
import { needsChunks } from '../pieces/chunk.ts';
import { Allowance } from './allowance.ts';
import { editsOf } from './edits.ts';
import { type Allowances, type Answers, examineFile, type Questions, usesProofAllowance } from './examine-file.ts';
import { mayBeComments, mayBeFormatting, mayBreakSyntax, mayUnbalanceBrackets } from './guesses.ts';
import { isSyntax } from './prover.ts';
import { readSides } from './sides.ts';

export interface Subject {
  file: FileDiff;
  /** Whether a model is to read it. */
  isRead: boolean;
  flaggedLines: number[];
}

const PROOF_LIMITS = { chars: 100_000_000, milliseconds: 120_000 };
export const CHECK_LIMITS = { chars: 2_000_000, milliseconds: 10_000 };
const BATCH_FILES = 100;
const MINIFIED_LINE_CHARS = 10_000;

/** Parses changed files to find which edits are only formatting, which break the syntax, and where to split a file. */
export async function examine(
  subjects: Subject[],
  snapshot: Snapshot | undefined,
): Promise<{ answers: Map<FileDiff, Answers>; notes: string[] }> {
  const allowances: Allowances = { proofs: new Allowance(PROOF_LIMITS), checks: new Allowance(CHECK_LIMITS) };
  const answers = new Map<FileDiff, Answers>();
  const asked = subjects.flatMap((subject) => questionsAbout(subject) ?? []);
  const twoSided = likeliestBrokenFirst(asked.filter(({ file }) => !isOneSided(file)));
  const isAffordable = (questions: Questions): boolean =>
    !allowances.checks.isSpent || (usesProofAllowance(questions) && !allowances.proofs.isSpent);

  let unchecked = 0;
  // A bare patch proves nothing, since hunks do not say where a file ends.
  for (let from = 0; snapshot && from < twoSided.length; from += BATCH_FILES) {
    const batch = twoSided.slice(from, from + BATCH_FILES);
    const wanted = batch.filter(isAffordable).map(({ file }) => file);
    const found = wanted.length > 0 ? await readSides(snapshot, wanted) : undefined;
    for (const questions of batch) {
      const sides = found?.get(questions.file);
      if (!isAffordable(questions)) unchecked += Number(questions.errors);
      else if (sides) answers.set(questions.file, await examineFile(questions, sides, allowances));
    }
  }
  for (const { file, language, edits } of asked.filter(({ file }) => isOneSided(file) && file.hunks.length === 1)) {
    const text = edits.flat().flatMap(({ added, removed }) => added.concat(removed));
    const parsed = await allowances.proofs.spend(text.join('\n'), (body) => language.parse(body, file.path));
    if (isSyntax(parsed)) answers.set(file, { boundaries: parsed.boundaries });
  }
  return { answers, notes: noteLimits(unchecked, allowances) };
}

function isOneSided({ status }: FileDiff): boolean {
  return status === 'added' || status === 'deleted';
}

function questionsAbout({ file, isRead, flaggedLines }: Subject): Questions | undefined {
  const language = isRead || flaggedLines.length > 0 ? languageFor(file.path) : undefined;
  const boundaries = isRead && needsChunks(file);
  if (!language || !isComparable(file) || (isOneSided(file) && !boundaries)) return undefined;
  const edits = file.hunks.map(editsOf);
  const all = edits.flat();
  const isWhole = mayBeFormatting(all);
  const questions: Questions = {
    file,
    language,
    edits,
    formatting: isWhole ? 'whole' : isRead && edits.length > 1 && edits.some(mayBeFormatting) ? 'part' : undefined,
    comments: isRead && mayBeComments(all),
    errors: isRead && language.reportsErrors && mayBreakSyntax(all) && !mayBeInvalidOnPurpose(file.path),
    boundaries,
    flaggedLines,
  };
  return usesProofAllowance(questions) || questions.comments || questions.errors ? questions : undefined;
}

/** Whether both sides are ordinary files in one dialect. */
function isComparable({ path, oldPath, oldMode, newMode, hunks }: FileDiff): boolean {
  return (
    (oldPath === null || extname(oldPath) === extname(path)) &&
    [oldMode, newMode].every((mode) => mode === null || mode.startsWith('100')) &&
    hunks.every(({ lines }) => lines.every((line) => line[0] === ' ' || line.length <= MINIFIED_LINE_CHARS))
  );
}

function likeliestBrokenFirst(asked: Questions[]): Questions[] {
  const likely = new Set(asked.filter(({ errors, edits }) => errors && mayUnbalanceBrackets(edits.flat())));
  return [...likely, ...asked.filter((questions) => !likely.has(questions))];
}

function noteLimits(unchecked: number, { proofs }: Allowances): string[] {
  const files = unchecked === 1 ? '1 file was' : `${unchecked} files were`;
  return [
    ...(unchecked > 0 ? [`The change is too large to parse in full, so ${files} not checked for syntax errors.`] : []),
    ...(proofs.isSpent ? ['The formatting proof reached its limit, so some formatting is reviewed as code.'] : []),
  ];
}
