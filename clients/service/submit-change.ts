// Tells a developer who went back to an older commit from a job that comes late with one.

import { MAX_ANCESTORS, type SubmitRequest } from '../../shared/contracts/api/requests.ts';
import type { Review } from '../../shared/contracts/api/responses.ts';
import { WinnowError } from '../../shared/core/base/errors.ts';
import { currentBranch, tryGit } from '../../shared/edges/checkout/git.ts';
import type { WinnowClient } from '../../shared/edges/client/client.ts';
import type { LocalChange } from './upload-change.ts';

/** How a branch's reflog begins an entry for a commit that was only checked out, and not made or merged there. */
const CHECKED_OUT = /^(?:clone|branch|reset|fetch)\b/;
const MOST_PAGES = 20;

/**
 * Submits a change with its ancestry.
 * @param goesBack Asked if the review has moved past the change's head: whether to replace the newer one all the same.
 */
export async function submitChange(
  client: WinnowClient,
  request: SubmitRequest,
  change: LocalChange,
  goesBack: () => Promise<boolean> = () => wasRewoundHere(client, request, change),
): Promise<Review> {
  const origin = (request.pr !== undefined && change.pullOrigin) || request.origin;
  const body = { ...request, origin, ancestors: await ancestorsOf(request, change) };
  try {
    return await client.submit(body);
  } catch (error) {
    if (!(error instanceof WinnowError && error.code === 'stale_head' && (await goesBack()))) throw error;
    return client.submit({ ...body, rewind: true });
  }
}

/** First parents, so that the commits of a merged base do not crowd out the branch's own. */
async function ancestorsOf({ pr }: SubmitRequest, { origin, headCommit }: LocalChange): Promise<string[] | undefined> {
  // A job can leave files in its clone. Without a pull request, such work is a person's, who may be behind the branch.
  const tip = headCommit ?? (pr === undefined ? undefined : 'HEAD');
  if (!origin || !tip) return undefined;
  const [own, all] = await Promise.all(
    [['--first-parent'], []].map((options) =>
      gitLines(origin.dir, ['rev-list', ...options, `--max-count=${MAX_ANCESTORS / 2}`, tip, '--']),
    ),
  );
  const commits = [...new Set([...(own ?? []), ...(all ?? [])])];
  return commits.length > 0 ? commits : undefined;
}

/** Whether the branch that is checked out stood at the review's newer commit, and was then moved to this head. */
async function wasRewoundHere(client: WinnowClient, request: SubmitRequest, change: LocalChange): Promise<boolean> {
  const dir = change.origin?.dir;
  const branch = dir && (await currentBranch(dir));
  if (!dir || !branch) return false;
  const reflog = await gitLines(dir, [
    'log',
    '-g',
    '--no-show-signature',
    '--format=%H %gs',
    `refs/heads/${branch}`,
    '--',
  ]);
  const moves = reflog.map((line) => ({ to: line.split(' ', 1)[0], how: line.slice(line.indexOf(' ') + 1) }));
  const [last] = moves;
  if (!last || last.to !== (change.headCommit ?? last.to)) return false;

  const review = await findReview(client, request);
  if (!review) return false;
  const newer = (await client.iterations(review.id)).findLast(({ headCommit }) => headCommit)?.headCommit;
  // A review of uncommitted work does not show its commit, so any that the branch has left may be the one.
  const visits = moves.filter(({ to }) => to === newer || (review.headCommit === null && to !== last.to));
  if (visits.some(({ how }) => !CHECKED_OUT.test(how))) return true;
  // A job can also clone the newer commit and then reset to its own, even in the folder that another job used.
  return visits.length > 0 && last.how.startsWith('reset') && review.origin?.dir === dir && !process.env.CI;
}

async function findReview(client: WinnowClient, request: SubmitRequest): Promise<Review | undefined> {
  const { repo, type = 'full', pr = null, branch } = request;
  let cursor: string | undefined;
  for (let pages = 0; pages < MOST_PAGES && (pages === 0 || cursor); pages++) {
    const page = await client.list({ repo, type, limit: 100, cursor });
    const found = page.reviews.find((review) => review.pr === pr && (pr !== null || review.branch === branch));
    if (found) return client.get(found.id);
    cursor = page.cursor ?? undefined;
  }
  return undefined;
}

async function gitLines(cwd: string, args: string[]): Promise<string[]> {
  const { stdout } = await tryGit({ cwd }, args);
  return stdout.toString().split('\n').filter(Boolean);
}
