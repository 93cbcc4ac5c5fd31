import { WinnowError } from '../../core/base/errors.ts';
import type { Checkout } from './checkout.ts';
import { compareCommits } from './compare-branch.ts';
import type { Comparison } from './comparison.ts';
import {
  defaultBase,
  isAncestor,
  isBranch,
  isOtherBranch,
  mergeBase,
  noMergeBase,
  type Resolved,
  resolveName,
  shortName,
} from './refs.ts';

/** The commits that B has and A lacks. With two dots or three, what only A has is never shown as undone. */
export async function compareRange(checkout: Checkout, range: string): Promise<Comparison> {
  const { repository, remote } = checkout;
  const [first, last] = parseRange(range);
  const from = await resolveEnd(checkout, first);
  const to = await resolveEnd(checkout, last);
  const start = await mergeBase(repository, from.id, to.id);
  if (!start) throw noMergeBase(repository, remote, `${first} and ${last}`, 'Check both ends of --range.');
  if (start === to.id && from.id !== to.id) {
    throw new WinnowError(
      'invalid_request',
      `${range} holds no commit, since ${first} already has all of ${last}. Did you mean --range ${last}..${first}?`,
    );
  }
  const name = `${shortName(from)}..${shortName(to)}`;
  return {
    mode: 'range',
    ...(await compareCommits(repository, start, to.id)),
    rules: await rulesFor(checkout, from, to),
    against: from,
    range: { name, exact: `${from.name}..${to.name}` },
    label: `the commits in ${name}`,
    hint: from.id === to.id ? `Both ends are one commit. To review it, pass --range ${last}^..${last}.` : null,
  };
}

/** As in git, an end that is left out is HEAD. */
function parseRange(range: string): [string, string] {
  const ends = range.split(/\.{2,3}/);
  const [first, last] = ends;
  if (ends.length === 2 && (first || last)) return [first || 'HEAD', last || 'HEAD'];
  throw new WinnowError(
    'invalid_request',
    `--range takes two commits as A..B, such as HEAD~3..HEAD, and "${range}" is not that.`,
  );
}

/** Named by its branch or else by its id, since `HEAD~3` is another commit tomorrow. */
async function resolveEnd({ repository, remote, checkedOut }: Checkout, end: string): Promise<Resolved> {
  const resolved = await resolveName(repository, remote, end);
  if (checkedOut && (end === 'HEAD' || end === '@')) return { ...resolved, name: `refs/heads/${checkedOut}` };
  return isBranch(resolved) ? resolved : { ...resolved, name: resolved.id };
}

/** A range within a branch is judged as the branch will be. Once it is merged, the tip holds its own edits to the rules. */
async function rulesFor({ repository, remote }: Checkout, from: Resolved, to: Resolved): Promise<string> {
  if (isOtherBranch(from, shortName(to))) return from.id;
  const tip = await defaultBase(repository, remote);
  return tip && !(await isAncestor(repository, to.id, tip.id)) ? tip.id : from.id;
}
