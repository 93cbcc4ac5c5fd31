// Plays one random history, and compares after each step.

import { uploadChange } from '../../../clients/service/upload-change.ts';
import type { Review } from '../../../shared/contracts/api/responses.ts';
import { WinnowError } from '../../../shared/core/base/errors.ts';
import type { Issue } from '../../../shared/core/review/issue.ts';
import { collectChange } from '../../../shared/edges/checkout/collect-change.ts';
import { openHarness, REPO } from '../../support/harness.ts';
import { Random } from '../simulation/random.ts';
import { blockersOf, compare, isAbout } from './compare.ts';
import { CONSULTED, EXCUSE, reviewer } from './model.ts';
import { TOPICS } from './shop.ts';
import { type Branch, Team } from './team.ts';

type Harness = Awaited<ReturnType<typeof openHarness>>;

const STEPS = 12;
const WEIGHTS = {
  push: 7,
  'push elsewhere': 2,
  open: 2,
  rebase: 2,
  retarget: 1,
  describe: 1,
  'ask again': 1,
  merge: 3,
  'late job': 1,
  dismiss: 10,
};
const DESCRIPTIONS = ['Tidies the shop.', EXCUSE];

async function submit(harness: Harness, dir: string, { name, target, pr, description }: Branch): Promise<Review> {
  const change = await collectChange({ dir, branch: name, base: target, ...(pr && { pull: true }) });
  const fields = await uploadChange(harness.client, { ...change, repo: REPO });
  return harness.ended(await harness.client.submit({ ...fields, repo: REPO, branch: name, pr, description }));
}

export class History {
  /** The steps so far, with each miss under its step. */
  readonly log: string[] = [];
  readonly misses: string[] = [];
  /** The kinds of step and of check that took place. */
  readonly met = new Set<string>();

  private readonly random: Random;
  private readonly team: Team;
  private readonly weights = { ...WEIGHTS };
  private readonly reviews = new Map<Branch, Review>();
  private readonly freshReviews = new Map<string, Review>();
  private readonly dismissed = new Set<string>();
  /** The surroundings of each dismissal that must still hold. */
  private readonly settled = new Map<Branch, string[]>();
  private harness: Harness;
  private branch: Branch;

  constructor(seed: number) {
    this.random = new Random(seed);
    const second = this.random.chance(0.3) ? [this.random.pick(TOPICS)] : [];
    this.team = new Team(this.random, [TOPICS[seed % TOPICS.length], ...second]);
    // Teams have habits. With one mix for all, a dismissal would nearly always come before a fix.
    for (const step of Object.keys(WEIGHTS))
      this.weights[step] *= this.random.pick(step === 'push' ? [1] : [0, 1, 1, 3]);
  }

  async play({ keepGoing }: { keepGoing: boolean }): Promise<void> {
    this.harness = await openHarness({ answer: reviewer });
    for (let number = 1; number <= STEPS && (keepGoing || this.misses.length === 0); number++) {
      if (number > 1 && this.random.chance(0.15)) this.branch = this.random.pick([...this.reviews.keys()]);
      const step = number === 1 ? 'open' : this.choose();
      const line = this.log.push(`${number}. ${step}`) - 1;
      this.met.add(step);
      await this.steps[step]();
      const { name, pr, target, description } = this.branch;
      const edits = JSON.stringify(this.team.edits(this.branch));
      this.log[line] += `: ${name}${pr ? ` (#${pr})` : ''} into ${target}, "${description}", ${edits}`;
      await this.check(step);
    }
  }

  private choose() {
    const review = this.reviews.get(this.branch);
    const { weights } = this;
    return this.random.weighted({
      ...weights,
      merge: review.state === 'approved' ? weights.merge : 0,
      'late job': this.branch.pr ? weights['late job'] : 0,
      dismiss: review.result && blockersOf(review).length > 0 ? weights.dismiss : 0,
    });
  }

  private readonly steps = {
    open: () => {
      this.branch = this.team.open(DESCRIPTIONS[this.random.chance(0.3) ? 1 : 0]);
      return this.review();
    },
    push: () => {
      this.team.push(this.branch);
      return this.review();
    },
    'push elsewhere': () => {
      this.team.push(this.branch, true);
      return this.review();
    },
    retarget: () => {
      this.team.retarget(this.branch);
      return this.review();
    },
    describe: () => {
      this.branch.description = DESCRIPTIONS.find((text) => text !== this.branch.description);
      return this.review();
    },
    'ask again': () => this.reviewForFree('asking again'),
    rebase: () => {
      const before = this.readable();
      this.team.rebase(this.branch);
      return this.readable() === before ? this.reviewForFree('a clean rebase') : this.review();
    },
    merge: () => {
      this.team.merge(this.branch);
      this.reviews.delete(this.branch);
      return this.steps.open();
    },
    'late job': async () => {
      // Half of the late jobs are reruns, and half are of a push that was never reviewed.
      if (this.random.chance(0.5)) this.team.push(this.branch);
      const clone = this.team.clone(this.branch);
      await this.steps.push();
      await submit(this.harness, clone, this.branch).catch((error) => {
        if (!(error instanceof WinnowError)) throw error;
      });
      const review = await this.harness.ended(this.reviews.get(this.branch));
      this.reviews.set(this.branch, review);
      if (review.headCommit === this.branch.head) return;
      this.miss('a late job replaced the head', review.state);
      await this.review();
    },
    dismiss: async () => {
      const review = this.reviews.get(this.branch);
      const blockers = blockersOf(review);
      for (const issue of this.random.chance(0.7) ? blockers : [this.random.pick(blockers)]) {
        await this.harness.client.changeIssue(review.id, issue.id, { status: 'dismissed', reason: 'It is safe here.' });
        for (const { occurrence } of this.team.flawsBehind(this.branch, issue)) this.dismissed.add(occurrence);
        for (const flaw of this.team.flaws(this.branch).filter((each) => isAbout(issue, each))) {
          this.log.push(`     dismissed ${flaw.occurrence}`);
          this.dismissed.add(flaw.occurrence);
          this.settled.get(this.branch).push(flaw.surroundings);
        }
      }
      this.reviews.set(this.branch, await this.harness.ended(review));
    },
  };

  private async review(): Promise<void> {
    this.reviews.set(this.branch, await submit(this.harness, this.team.repository.dir, this.branch));
  }

  private async reviewForFree(what: string): Promise<void> {
    const { calls } = this.harness.api;
    const before = calls.length;
    await this.review();
    this.met.add(`${what} is free`);
    if (calls.length > before) this.miss(`${what} was paid for`, `${calls.length - before} calls`);
  }

  /** All that the model can have read: the diff without its line numbers, and the files that it consults. */
  private readable(): string {
    const { git } = this.team.repository;
    const { base, head } = this.branch;
    return git('diff', base, head).replace(/^(index .*|@@ .*? @@)/gm, '') + git('ls-tree', head, ...CONSULTED);
  }

  private async freshReview(): Promise<Review> {
    const { base, head, description } = this.branch;
    const key = [base, head, description].join();
    if (!this.freshReviews.has(key)) {
      const harness = await openHarness({ answer: reviewer });
      this.freshReviews.set(key, await submit(harness, this.team.repository.dir, this.branch));
      await harness.close();
    }
    return this.freshReviews.get(key);
  }

  private async check(step: string): Promise<void> {
    const { branch, dismissed } = this;
    const [review, fresh, flaws] = [this.reviews.get(branch), await this.freshReview(), this.team.flaws(branch)];
    const settled = flaws.filter(({ surroundings }) => this.settled.get(branch)?.includes(surroundings));
    this.settled.set(
      branch,
      settled.map(({ surroundings }) => surroundings),
    );
    const outOfView = (issue: Issue) => this.team.flawsBehind(branch, issue).length > 0;
    for (const [kind, place] of compare({ review, fresh, flaws, dismissed, settled, outOfView }))
      this.miss(kind, place);

    if (settled.length > 0) this.met.add(`a dismissal holds after: ${step}`);
    for (const flaw of flaws) {
      if (fresh.result && blockersOf(fresh).some((issue) => isAbout(issue, flaw))) this.met.add(`${flaw.topic} blocks`);
    }
  }

  private miss(kind: string, detail: string): void {
    this.misses.push(kind);
    this.log.push(`     MISS ${kind}: ${detail}`);
  }
}
