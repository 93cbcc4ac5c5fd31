// What people do to the repository, and what they know of it.

import type { Issue } from '../../../shared/core/review/issue.ts';
import { createRepository } from '../../support/repository.ts';
import type { Random } from '../simulation/random.ts';
import { isAbout } from './compare.ts';
import { editsOf, type Flaw, flawsOf, render, SLOTS, type Slot, type Version } from './shop.ts';

export interface Branch {
  name: string;
  pr: number | undefined;
  target: string;
  description: string;
  head: string;
  /** The merge base with the target. */
  base: string;
}

export class Team {
  readonly repository = createRepository();
  private readonly versions = new Map<string, Version>();
  private main: string;
  private opened = 0;

  /** @param topics A history keeps to a few, so that its steps meet each other. */
  constructor(
    private readonly random: Random,
    private readonly topics: string[],
  ) {
    this.main = this.commit('main', undefined, {});
  }

  private commit(name: string, parent: string | undefined, edits: Version): string {
    if (parent) this.repository.git('checkout', '-q', '-B', name, parent);
    const version = { ...this.versions.get(parent), ...edits };
    const commit = this.repository.commit(render(version), `Change ${this.versions.size}`);
    this.versions.set(commit, version);
    return commit;
  }

  /** One slot of the topics, or a harmless one: mostly in their files, where it moves their lines. */
  private edit(commit: string, isHarmless: boolean): Version {
    const topical = SLOTS.filter(({ topic }) => this.topics.includes(topic));
    const paths = [...topical.map(({ path }) => path), 'src/helpers.py'];
    const harmless = SLOTS.filter(({ topic, path }) => ['margin', 'aside'].includes(topic) && paths.includes(path));
    const { name, options } = this.random.pick<Slot>(isHarmless ? harmless : topical);
    const now = this.versions.get(commit)[name] ?? 0;
    return { [name]: (now + this.random.between(1, options.length - 1)) % options.length };
  }

  edits = ({ base, head }: Pick<Branch, 'base' | 'head'>) => editsOf(this.versions.get(base), this.versions.get(head));
  flaws = ({ base, head }: Branch) => flawsOf(this.versions.get(base), this.versions.get(head));

  /** The true flaws that an issue is about: also a secret in an earlier commit, or what a plain branch's base leaves out. */
  flawsBehind({ pr, base, head }: Branch, issue: Issue): Flaw[] {
    const fork = this.repository.git('merge-base', 'main', head).trim();
    const flaws = flawsOf(this.versions.get(pr ? base : fork), this.versions.get(issue.commit ?? head));
    return flaws.filter((flaw) => (issue.commit ? flaw.isSecret && flaw.path === issue.path : isAbout(issue, flaw)));
  }

  open(description: string): Branch {
    const number = ++this.opened;
    const pr = this.random.chance(0.7) ? number : undefined;
    const branch = { name: `topic-${number}`, pr, target: 'main', description, head: this.main, base: this.main };
    this.push(branch);
    return branch;
  }

  push(branch: Branch, isHarmless = false): void {
    branch.head = this.commit(branch.name, branch.head, this.edit(branch.head, isHarmless));
    this.keepSomeChange(branch);
  }

  /** Somebody else's commit lands first. The branch is squashed onto it, and wins any conflict. */
  rebase(branch: Branch): void {
    this.main = this.commit('main', this.main, this.edit(this.main, this.random.chance(0.7)));
    const head = this.commit(branch.name, this.main, this.edits(branch));
    Object.assign(branch, { target: 'main', base: this.main, head });
    this.keepSomeChange(branch);
  }

  /** Stacks the last commit on those before it, or goes back to main. The head stays. */
  retarget(branch: Branch): void {
    const { git } = this.repository;
    branch.target = branch.target === 'main' ? `under-${branch.name}` : 'main';
    if (branch.target !== 'main') git('branch', '-f', branch.target, `${branch.head}^`);
    branch.base = git('merge-base', branch.target, branch.head).trim();
    this.keepSomeChange(branch);
  }

  merge(branch: Branch): void {
    const base = this.repository.git('merge-base', 'main', branch.head).trim();
    this.main = this.commit('main', this.main, this.edits({ base, head: branch.head }));
  }

  /** A CI job's clone, which knows of no later push. */
  clone({ name, target }: Branch): string {
    const { dir, git } = createRepository();
    git('fetch', '-q', '--update-head-ok', this.repository.dir, `${name}:${name}`, `${target}:${target}`);
    git('checkout', '-q', '-f', name);
    return dir;
  }

  /** An empty change is not submitted, so there would be nothing to compare. */
  private keepSomeChange(branch: Branch): void {
    if (Object.keys(this.edits(branch)).length === 0) this.push(branch, true);
  }
}
