import { resolve } from 'node:path';
import { WinnowError } from '../../core/base/errors.ts';
import { once } from '../../core/base/once.ts';
import type { Origin } from '../../core/review/origin.ts';
import { AdvisedError } from './advised-error.ts';
import type { Checkout } from './checkout.ts';
import type { CheckoutDescriptor } from './checkout-descriptor.ts';
import { openCheckoutSnapshot } from './checkout-snapshot.ts';
import { compareAuto } from './choose-mode.ts';
import { type BranchQuery, compareAll, compareBranch } from './compare-branch.ts';
import { compareRange } from './compare-range.ts';
import { compareWorking, type WorkingMode } from './compare-working.ts';
import type { Comparison } from './comparison.ts';
import { currentBranch } from './git.ts';
import { nameOfRepository, nameOfUrl } from './identify-repository.ts';
import { withoutIncoming } from './incoming.ts';
import { findLeftOut } from './left-out.ts';
import { defaultBase, isAncestor, isOtherBranch, mergeBase, resolveFirst } from './refs.ts';
import { findRepository, mainRemote } from './repository.ts';
import { statusFrom } from './status-from.ts';
import { readWorkingStatus } from './working-status.ts';

export interface ChangeQuery extends BranchQuery {
  dir: string;
  mode?: 'auto' | Origin['mode'] | undefined;
  range?: string | undefined;
  remoteUrl?: string | undefined;
  /** With `staged` or `uncommitted`: compare from this commit rather than from HEAD. */
  since?: string | undefined;
  pull?: Origin['pull'];
}

export interface Change {
  repo: string;
  /**
   * Null on a detached head, and for a commit given without a branch. A range is filed under its own name, which no
   * branch can have, so that it never takes the place of a branch's review.
   */
  branch: string | null;
  /** The merge base, or HEAD for work that is not committed. */
  baseCommit: string | null;
  /** Null if the change ends in work that is not committed. */
  headCommit: string | null;
  /** Empty if nothing changed. */
  patch: Uint8Array;
  /** For `openCheckoutSnapshot`. */
  snapshot: Uint8Array;
  origin: Origin;
  /** Takes its place under a pull request, whose base and head are what they are said to be. */
  pullOrigin?: Origin;
  /** Such as "staged changes" or "feature against main". */
  label: string;
  /** For an empty change, a sentence on what to try instead. */
  hint: string | null;
}

type Refs = Pick<Origin, 'base' | 'branch' | 'commit' | 'range'>;
type Mode = NonNullable<ChangeQuery['mode']>;

/** The modes that each name can be given in. Without a mode, it implies the first. */
const MODES_OF: Record<keyof Refs, [Mode, ...Mode[]]> = {
  range: ['range'],
  branch: ['branch'],
  commit: ['branch'],
  base: ['branch', 'all'],
};

/** A patch that is not empty and names no file: commits that cancel out are reviewed if one of them holds a secret. */
const NO_FILES = Buffer.from('\n');

/** Finds a change in a repository on this machine, without writing to it. */
export async function collectChange(query: ChangeQuery): Promise<Change> {
  const { asked, refs } = readQuery(query);
  const dir = resolve(query.dir);
  const checkout = await openCheckout(dir);
  const { repository, remote, checkedOut } = checkout;
  const comparison = await compare(checkout, asked, refs, query.since);
  const { mode, base, head, rules, range, label, hint } = comparison;
  const branch = range?.name ?? refs.branch ?? (refs.commit ? null : checkedOut);
  const originFor = async (pull: boolean): Promise<Origin> => {
    const leftOut = await findLeftOut(checkout, refs, comparison, pull);
    return {
      dir,
      mode,
      ...(asked === 'auto' && { auto: true }),
      ...refs,
      ...(range && { range: range.exact }),
      ...(pull && { pull }),
      ...(leftOut && { leftOut }),
    };
  };
  const descriptor: CheckoutDescriptor = { version: 1, gitDir: repository.commonDir, base, head, rules };
  const snapshot = Buffer.from(JSON.stringify(descriptor));
  const cancelsOut = comparison.patch.length === 0 && base.commit !== head.commit;
  const patch = cancelsOut && (await holdsPastSecret(snapshot)) ? NO_FILES : comparison.patch;
  return {
    repo: query.remoteUrl ? nameOfUrl(query.remoteUrl) : nameOfRepository(repository, remote),
    branch,
    baseCommit: base.commit,
    headCommit: mode === 'branch' || mode === 'range' ? head.commit : null,
    patch,
    snapshot,
    origin: await originFor(query.pull ?? false),
    ...((refs.base || refs.commit) && { pullOrigin: await originFor(true) }),
    label,
    hint: patch.length === 0 ? hint : null,
  };
}

function readQuery(query: ChangeQuery): { asked: Mode; refs: Refs } {
  let asked = query.mode ?? 'auto';
  let askedBy = `--mode ${asked}`;
  const refs: Refs = {};
  for (const name of Object.keys(MODES_OF) as (keyof Refs)[]) {
    const value = query[name]?.trim();
    if (value === undefined) continue;
    if (value === '') throw new WinnowError('invalid_request', `--${name} is empty. Give it a value, or leave it out.`);
    if (asked === 'auto') [asked, askedBy] = [MODES_OF[name][0], `--${name}`];
    if (!MODES_OF[name].includes(asked)) {
      throw new WinnowError('invalid_request', `--${name} cannot be used with ${askedBy}. Leave out one of them.`);
    }
    refs[name] = value;
  }
  return { asked, refs };
}

async function openCheckout(dir: string): Promise<Checkout> {
  const repository = await findRepository(dir);
  if (!repository) {
    const advice = 'Run this inside one, name one with --repo DIR, or pass --patch FILE.';
    throw new AdvisedError('no_repository', `${dir} is not in a git repository.`, advice);
  }
  const [remote, checkedOut] = await Promise.all([mainRemote(repository), currentBranch(repository.context)]);
  return { repository, remote, checkedOut, status: once(() => readWorkingStatus(repository)) };
}

function compare(checkout: Checkout, mode: Mode, refs: Refs, since: string | undefined): Promise<Comparison> {
  if (mode === 'auto') return compareAuto(checkout);
  if (mode === 'branch') return compareBranch(checkout, refs);
  if (mode === 'range') return compareRange(checkout, refs.range ?? '');
  const { workTree, context } = checkout.repository;
  if (!workTree) {
    const problem = `${context.cwd} has no working tree, so it has no uncommitted changes.`;
    throw new AdvisedError('no_working_tree', problem, 'Pass --branch or --commit.');
  }
  return mode === 'all' ? compareAll(checkout, refs) : compareUncommitted(checkout, mode, since);
}

async function compareUncommitted(
  checkout: Checkout,
  mode: WorkingMode,
  since: string | undefined,
): Promise<Comparison> {
  const { repository } = checkout;
  const status = await checkout.status();
  if (!since || !status.commit || since === status.commit) {
    return withoutIncoming(repository, status, (...sides) => compareWorking(...sides, mode));
  }
  const began = /^[0-9a-f]+$/.test(since) && (await resolveFirst(repository, [since]));
  const common = began && (await mergeBase(repository, began.id, status.commit));
  if (!common) {
    throw new WinnowError(
      'unknown_ref',
      'This checkout no longer has the commit that the review began from. Run winnow review instead.',
    );
  }
  const from = await pastIncoming(checkout, common, status.commit);
  const comparison = await compareWorking(repository, await statusFrom(status, from), mode);
  return { ...comparison, label: `${comparison.label} and commits since ${from.slice(0, 8)}` };
}

/** Once the base's newer commits are rebased or merged in, a diff from the old start would hold other people's work. */
async function pastIncoming({ repository, remote, checkedOut }: Checkout, from: string, head: string): Promise<string> {
  const base = await defaultBase(repository, remote);
  const fork = base && (await mergeBase(repository, base.id, head));
  if (!base || !fork || (await isAncestor(repository, fork, from))) return from;
  // On the base branch itself, the reviewed work is among the commits that it has gained.
  return fork === head && !isOtherBranch(base, checkedOut) ? from : fork;
}

async function holdsPastSecret(snapshot: Uint8Array): Promise<boolean> {
  const { findPastSecrets } = await import('../../pipeline/plan/past-secrets.ts');
  const { findings } = await findPastSecrets({ patch: NO_FILES, snapshot: openCheckoutSnapshot(snapshot) }, []);
  return findings.length > 0;
}
