// A host sends nothing about a pull request whose base is rewritten, so the base's own push has to stand in.

import type { HostEvent } from '../../shared/contracts/ports/host.ts';
import { randomId } from '../../shared/core/base/hash.ts';
import { repoNameFromUrl } from '../../shared/core/base/repo-name.ts';
import type { ReviewRecord } from '../../shared/core/review/record.ts';
import { requireAllowed } from '../../shared/service/deployment/allow-list.ts';
import { ReviewStore } from '../../shared/service/store/review-store.ts';
import type { WorkflowServices } from '../service/services.ts';
import { mergeBase } from './same-diff.ts';

type Push = Extract<HostEvent, { kind: 'branch' }>;

/** Of the repository's newest reviews. An older one is looked at when someone next acts on its pull request. */
const MOST_PAGES = 3;

/** Has each pull request that is based on the branch looked at again, unless the push only added commits. */
export async function followBranch(services: WorkflowServices, push: Push): Promise<string> {
  const { repo: hostRepo, remote, branch, before, after } = push;
  const repo = repoNameFromUrl(requireAllowed(services.policy.remotes, remote).href);
  const numbers = repo ? await pullsBasedOn(services, repo, branch) : [];
  if (numbers.length === 0) return 'No reviewed pull request is based on the branch.';
  const host = await services.openHost(hostRepo);
  if ((await mergeBase({ services, host, pull: { remote } }, before, after)) === before) {
    return 'The branch only gained commits.';
  }
  for (const number of numbers) {
    const hostEvent = { kind: 'pull', repo: hostRepo, number, rewrittenAt: new Date().toISOString() } as const;
    await services.workflow.start(`sync-${hostRepo.kind}-${number}-${randomId()}`, { event: 'sync', hostEvent });
  }
  return 'The pull requests that are based on the branch are looked at again.';
}

async function pullsBasedOn(services: WorkflowServices, repo: string, branch: string): Promise<number[]> {
  const reviews: ReviewRecord[] = [];
  let cursor: string | undefined;
  for (let pages = 0; pages < MOST_PAGES && (pages === 0 || cursor); pages++) {
    const page = await new ReviewStore(services).list({ repo, limit: 100, cursor }, () => true);
    reviews.push(...page.reviews);
    cursor = page.cursor ?? undefined;
  }
  const based = reviews.filter(
    ({ current: { link, source } }) => link && source.kind === 'git' && source.base === `refs/heads/${branch}`,
  );
  return [...new Set(based.flatMap(({ pr }) => pr ?? []))];
}
