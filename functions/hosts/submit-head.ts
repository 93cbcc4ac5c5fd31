import { MAX_DESCRIPTION_CHARS } from '../../shared/contracts/api/requests.ts';
import type { HostUser } from '../../shared/contracts/ports/host.ts';
import { pullIdentity, type ReviewRecord } from '../../shared/core/review/record.ts';
import type { ReviewType } from '../../shared/core/review/review-types.ts';
import type { Submission } from '../../shared/core/review/submission.ts';
import { maskText } from '../../shared/core/secrets/mask.ts';
import { baseRef, isUnchanged, type ServedPull } from './served-pull.ts';

/**
 * Starts an iteration for the head that was read, unless the pull request has moved on.
 * @param suffices Whether the review as it stands makes that needless.
 * @returns Whether it started one.
 */
export async function submitHead(
  { reviews, host, hostRepo, repo, pull }: ServedPull,
  type: ReviewType,
  requestedBy: HostUser,
  suffices: (review: ReviewRecord) => boolean,
): Promise<boolean> {
  const subject = { repo, type, branch: pull.branch, pr: pull.number };
  const started = await reviews.submitIf(pullIdentity(repo, type, pull.number), subject, async (review) => {
    if (review && suffices(review)) return undefined;
    // This read falls inside the conditional write, so a slow sync cannot supersede a newer commit's review.
    if (!isUnchanged(pull, await host.pullRequest(pull.number))) return undefined;
    // The options of an iteration that was not linked may hold a caller's own settings.
    const kept = review?.current.link ? review.current : undefined;
    const description = await maskText('', `${pull.title}\n\n${pull.description}`.trim());
    return {
      source: { kind: 'git', remote: pull.remote, base: baseRef(pull), head: pull.headCommit },
      link: hostRepo,
      baseCommit: null,
      headCommit: pull.headCommit,
      origin: null,
      priority: kept?.priority ?? 'normal',
      description: description.slice(0, MAX_DESCRIPTION_CHARS),
      requestedBy: requestedBy.login,
      author: pull.author.login,
      callback: kept?.callback,
      options: kept?.options ?? {},
    } satisfies Submission;
  });
  return started !== undefined;
}
