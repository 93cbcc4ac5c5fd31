// Rounds converge: an issue keeps its id, is not closed by silence, and stays dismissed.
import type { Review } from '../../../../shared/contracts/api/responses.ts';
import { isBug } from '../commits.ts';
import type { Scene } from '../schedule.ts';
import type { Sighting } from '../witness.ts';
import { lineOf } from './verdicts.ts';

const standing = ({ result }: Review) => result.issues.filter(({ status }) => status !== 'fixed');

export function checkRound(scene: Scene, { review, requestedAt }: Sighting): void {
  const { world, witness, users, commits } = scene;
  if (!review.result) return;
  const { id, repo, iteration } = review;
  const issues = standing(review);

  for (const issue of issues.filter(({ status }) => status === 'open')) {
    // Another review's iteration need only know of a dismissal that came before it.
    const isDismissed = users.dismissals.some(
      (one) => one.issueId === issue.id && one.repo === repo && (one.reviewId === id || one.at < requestedAt),
    );
    const holds = !isDismissed || users.asked.has(`reopen ${issue.id}`);
    world.demand(holds, 'converges', `${id} has ${issue.id} open again after it was dismissed`);
  }

  for (const issue of issues.filter(({ status }) => status === 'dismissed')) {
    const isReopened = users.reopenings.some((one) => one.issueId === issue.id && one.reviewId === id);
    const mayBeAgain = [`${issue.id} again`, lineOf(scene, review, issue)].some((it) =>
      users.asked.has(`dismiss ${it}`),
    );
    world.demand(!isReopened || mayBeAgain, 'fails closed', `${id} has ${issue.id} dismissed after that was undone`);
  }

  const earlier = witness.sightings.findLast(
    (seen) => seen.review.id === id && seen.review.iteration < iteration && seen.review.result,
  )?.review;
  if (!earlier) return;
  const { sources } = commits.byId.get(review.headCommit);
  for (const was of standing(earlier)) {
    const line = lineOf(scene, earlier, was);
    if (!line || !isBug(line) || !sources[was.path]?.includes(line)) continue;
    const now = issues.filter((issue) => issue.path === was.path && lineOf(scene, review, issue) === line);
    const isKept = now.some((issue) => issue.id === was.id);
    world.demand(isKept, 'converges', `${id} had ${was.id} at${line}, and now has [${now.map((one) => one.id)}]`);
  }
}

/** Asks twice more for a change that has not changed, once faults have stopped. */
export async function checkRepeatIsFree(scene: Scene, settle: (work: () => Promise<void>) => Promise<void>) {
  const { world, witness, users, model } = scene;
  const chosen = world.random.pick(witness.live());
  if (!chosen || world.random.chance(0.6)) return;
  const { id } = chosen;
  const again = async () => {
    const [before, calls] = [witness.latest.get(id).review, model.charges.length];
    await settle(() => users.resubmit(id));
    const after = witness.latest.get(id).review;
    const hasVerdict = after.iteration === before.iteration + 1 && after.result;
    world.demand(hasVerdict, 'not lost', `${id} gets no verdict even without faults (${after.error?.code})`);
    return { before, after, passes: model.charges.slice(calls).map(({ pass }) => pass) };
  };

  const first = await again();
  // Deleting a review removes the cache entries that it wrote, which another may have relied on.
  if (first.before.result?.complete && witness.gone.size === 0) {
    world.count('checked: a complete review is not read again');
    world.demand(!first.passes.includes('read'), 'converges', `${id} paid to read unchanged code again`);
  }
  if (!first.after.result?.complete || first.passes.length === 0) return;
  const { passes, after } = await again();
  world.count('checked: a repeat is free');
  world.demand(passes.length === 0, 'converges', `${id} paid for ${passes} though nothing had changed`);
  world.demand(after.state === first.after.state, 'converges', `${id} changed its verdict though nothing had changed`);
}
