// An agent has arguments and tools where a person has flags and commands.
import { messageOf } from '../../shared/core/base/errors.ts';
import { AdvisedError } from '../../shared/edges/checkout/advised-error.ts';

const ADVICE: Record<string, string> = {
  no_repository: 'Name one with the repo argument.',
  no_git: 'Install it and put it on the PATH.',
  no_working_tree: 'Use mode "branch".',
  superseded: 'Call get_review with the same review_id to follow that one.',
};

const ARGUMENTS: [RegExp, string][] = [
  [/--mode (\w+)/g, 'mode "$1"'],
  [/--base(?: BRANCH)?\b/g, 'base_branch'],
  [/--(range|paths)\b/g, '$1'],
  [/--max-(cost|files)\b/g, 'max_$1'],
];

/** Renames flags, and leaves the sentence around them alone. */
export function inToolTerms(text: string): string {
  return ARGUMENTS.reduce((renamed, [flag, argument]) => renamed.replace(flag, argument), text);
}

export function describeFailure(error: unknown): string {
  return error instanceof AdvisedError ? `${error.problem} ${ADVICE[error.code]}` : inToolTerms(messageOf(error));
}
