// Which code a verdict is about, and which it says nothing of.
import type { Review } from '../../contracts/api/responses.ts';
import { count, grouped, shortCommit } from '../../core/base/text.ts';
import type { Origin } from '../../core/review/origin.ts';
import type { Step } from './reporter.ts';
import { isOutsidePaths } from './unread-cause.ts';

/** Work that the verdict does not cover, and how to cover it. */
export interface Gap {
  kind: 'mode' | 'paths';
  text: string;
  step: Step;
}

const WORK: Partial<Record<Origin['mode'], string>> = {
  staged: 'Staged changes',
  unstaged: 'Unstaged changes',
  uncommitted: 'Uncommitted changes',
  all: "The branch's commits and uncommitted changes",
};
const PATHS_NAMED = 3;

/** Such as "Staged changes on top of 1a2b3c4d (mode chosen by auto)". Null while a fetch may yet name the commit. */
export function describeScope(review: Review): string | null {
  const change = describeChange(review);
  return change && review.origin?.auto ? `${change} (mode chosen by auto)` : change;
}

function describeChange({ origin, baseCommit, headCommit, result }: Review): string | null {
  const base = baseCommit && shortCommit(baseCommit);
  const onBase = base ? ` on top of ${base}` : '';
  const work = origin && WORK[origin.mode];
  if (work) return work + onBase;
  if (!headCommit) return result && `A patch${onBase || ' that names no commit'}`;
  const head = shortCommit(headCommit);
  if (!base) return `Commit ${head}`;
  if (origin?.range) {
    const [commits, named] = [`${base}..${head}`, origin.range.replace(/\b[0-9a-f]{40,64}\b/g, shortCommit)];
    return named === commits ? `Range ${commits}` : `Range ${named} (${commits})`;
  }
  return `${origin && !origin.commit ? 'Branch at' : 'Commit'} ${head} against ${base}${origin?.base ? ` of ${origin.base}` : ''}`;
}

export function gapsOf(review: Review): Gap[] {
  return [review.origin && leftByMode(review.origin), leftByPaths(review)].filter((gap) => gap !== null);
}

function leftByMode({ leftOut, base }: Origin): Gap | null {
  if (!leftOut || leftOut.commits + leftOut.files === 0) return null;
  const { commits, files } = leftOut;
  const named = leftOut.paths.slice(0, PATHS_NAMED);
  const more = files > named.length ? ` and ${grouped(files - named.length)} more` : '';
  const parts = [
    commits > 0 && `${count(commits, 'commit')} of the branch`,
    files > 0 &&
      `uncommitted changes to ${count(files, 'file')}${named.length > 0 ? ` (${named.join(', ')}${more})` : ''}`,
  ];
  // A branch's name may hold what a shell would run.
  const against = base ? ` --base ${/^\w[\w./-]*$/.test(base) ? base : 'BASE'}` : '';
  return {
    kind: 'mode',
    text: `Left out: ${parts.filter(Boolean).join(', and ')}`,
    step: { advice: 'Cover the work that was left out', command: `winnow review --mode all${against}` },
  };
}

function leftByPaths({ id, result }: Review): Gap | null {
  const outside = (result?.files ?? []).filter(isOutsidePaths).length;
  if (outside === 0) return null;
  return {
    kind: 'paths',
    text: `Limited to the paths asked for, which leaves out ${count(outside, 'changed file')}`,
    step: { advice: 'Read the other files too', command: `winnow review resubmit ${id} --no-paths` },
  };
}
