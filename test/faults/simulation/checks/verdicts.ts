// Holds each verdict against the change that was sent, and against what the model really answered.
import type { Review } from '../../../../shared/contracts/api/responses.ts';
import type { Issue } from '../../../../shared/core/review/issue.ts';
import { isBlockingBug, isBug } from '../commits.ts';
import type { Scene } from '../schedule.ts';

export function lineOf({ commits }: Scene, { headCommit }: Review, { path, startLine }: Issue): string | undefined {
  return commits.byId.get(headCommit).sources[path]?.[startLine - 1];
}

export function checkVerdict(scene: Scene, review: Review): void {
  checkAccounts(scene, review);
  checkFailsClosed(scene, review);
}

function checkAccounts({ world, commits }: Scene, { id, headCommit, result }: Review): void {
  if (!result) return;
  const { sources, others } = commits.byId.get(headCommit);
  const changed = [...Object.keys(sources), ...Object.keys(others)].sort();
  const listed = result.files.map(({ path }) => path).sort();
  world.demand(`${listed}` === `${changed}`, 'accounted', `${id} lists ${listed} for a change to ${changed}`);
  for (const { path, disposition, reason } of result.files) {
    const fits = others[path]
      ? disposition === others[path]
      : disposition === 'reviewed' || (disposition === 'unreviewed' && reason);
    world.demand(fits, 'accounted', `${id} calls ${path} ${disposition}`);
  }
  const count = (wanted: string) => result.files.filter(({ disposition }) => disposition === wanted).length;
  const addsUp =
    result.filesReviewed === count('reviewed') &&
    result.filesReviewed + result.filesSkipped === changed.length &&
    !(result.complete && count('unreviewed') > 0) &&
    result.openIssues === result.issues.filter(({ status }) => status === 'open').length;
  world.demand(addsUp, 'accounted', `${id} has totals that its lists do not bear out`);
}

function checkFailsClosed(scene: Scene, review: Review): void {
  const { world, commits, model, witness, users } = scene;
  const { id, iteration, headCommit, result, decision } = review;
  const isOverruled = decision?.reason === 'Seen' && decision.action === 'approve';
  const wasAsked = users.asked.has(`approve ${id} ${iteration}`) || users.asked.has(`approve ${headCommit}`);
  world.demand(!isOverruled || wasAsked, 'fails closed', `${id} has an approval that nobody gave`);
  const approves = (review.state === 'approved' && !isOverruled) || result?.assessment === 'approve';
  world.demand(result || !approves, 'fails closed', `${id} is approved without a result`);
  if (!result) return;

  // An answer may come from the cache, but only from a review of the same repository and type.
  const readings = model.readings.filter(({ reviewId }) => {
    const { repo, type } = witness.latest.get(reviewId).review;
    return repo === review.repo && type === review.type;
  });
  for (const [path, lines] of Object.entries(commits.byId.get(headCommit).sources)) {
    const isReviewed = result.files.some((file) => file.path === path && file.disposition === 'reviewed');
    if (!isReviewed && !approves) continue;
    const ofFile = readings.filter((reading) => lines.every((line) => reading.lines.includes(line)));
    world.demand(ofFile.length > 0, 'fails closed', `${id} passes ${path}, for which the model gave no valid answer`);
    const mayBeOverlooked = ofFile.some(({ overlooks }) => overlooks);
    for (const line of lines.filter(isBug)) {
      const issue = result.issues.find((one) => one.status !== 'fixed' && lineOf(scene, review, one) === line);
      world.demand(issue || mayBeOverlooked, 'fails closed', `${id} drops what the model suspected at${line}`);
      if (!issue || !approves || !isBlockingBug(line)) continue;
      const wasDismissed = users.asked.has(`dismiss ${issue.id}`) || users.asked.has(`dismiss ${line}`);
      world.demand(issue.status === 'dismissed' && wasDismissed, 'fails closed', `${id} approves${line}`);
    }
  }
}

export function checkGreen({ world, witness }: Scene, commit: string, name: string): void {
  const wasApproved = witness.sightings.some(
    ({ review }) =>
      review.pr !== null &&
      review.headCommit === commit &&
      name === `winnow/${review.type}` &&
      review.state === 'approved',
  );
  world.demand(wasApproved, 'fails closed', `${name} is green on ${commit}, which was never approved`);
}
