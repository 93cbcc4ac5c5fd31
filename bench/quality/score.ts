import type { Kind, Label, Place, Trial } from './trial.ts';

/** How many lines past a label's range an issue may stand. */
export const TOLERANCE = 2;

export interface Raised extends Place {
  title: string;
  citesPrinciple: boolean;
}

export interface Outcome {
  issues: Raised[];
  /** Why the review did not finish, or null if it did. */
  incomplete: string | null;
  model: string | null;
  /** Null when the review ended without a result. */
  costCents: number | null;
}

export interface Ratio {
  count: number;
  of: number;
}

export type Score = ReturnType<typeof scoreTrial>;
export type Totals = ReturnType<typeof total>;

function isAt(issue: Place, { places }: Label): boolean {
  return places.some(
    ({ path, side, startLine, endLine }) =>
      issue.path === path &&
      issue.side === side &&
      issue.startLine <= endLine + TOLERANCE &&
      issue.endLine >= startLine - TOLERANCE,
  );
}

/** The largest one-to-one pairing, by augmenting paths: a greedy one would depend on the order of the issues. */
function pair(labels: Label[], issues: Raised[]): Map<Label, Raised> {
  const pairs = new Map<Label, Raised>();
  const seat = (issue: Raised, tried: Set<Label>): boolean =>
    labels.some((label) => {
      if (tried.has(label) || !isAt(issue, label)) return false;
      tried.add(label);
      if (pairs.has(label) && !seat(pairs.get(label), tried)) return false;
      pairs.set(label, issue);
      return true;
    });
  // A seated issue stays seated, so of two at one place the one that cites a principle counts.
  const citingFirst = issues.toSorted((a, b) => Number(b.citesPrinciple) - Number(a.citesPrinciple));
  for (const issue of citingFirst) seat(issue, new Set());
  return pairs;
}

export function scoreTrial(
  { id, isCleanTwin, labels }: Pick<Trial, 'id' | 'isCleanTwin' | 'labels'>,
  outcome: Outcome,
) {
  const pairs = pair(labels, outcome.issues);
  const paired = new Set(pairs.values());
  return {
    id,
    isCleanTwin,
    ...outcome,
    verdicts: labels.map((label) => {
      const found = outcome.incomplete === null && pairs.has(label);
      return { label, found, caught: found && (label.kind !== 'principle' || pairs.get(label).citesPrinciple) };
    }),
    falseAlarms: outcome.issues
      .filter((issue) => !paired.has(issue))
      .map((issue) => ({ issue, isDuplicate: labels.some((label) => isAt(issue, label)) })),
  };
}

const ratio = <T>(items: T[], counts: (item: T) => boolean): Ratio => ({
  count: items.filter(counts).length,
  of: items.length,
});

export function total(scores: Score[]) {
  const verdicts = scores.flatMap((score) => score.verdicts);
  const twins = scores.filter(({ isCleanTwin }) => isCleanTwin);
  const raised = scores.flatMap(({ issues }) => issues).length;
  const caughtOf = (kind: Kind): Ratio =>
    ratio(
      verdicts.filter(({ label }) => label.kind === kind),
      ({ caught }) => caught,
    );
  return {
    precision: { count: raised - scores.flatMap(({ falseAlarms }) => falseAlarms).length, of: raised },
    recall: ratio(verdicts, ({ found }) => found),
    principles: caughtOf('principle'),
    crossFile: caughtOf('cross-file'),
    issuesOnTwins: twins.flatMap(({ issues }) => issues).length,
    quietTwins: ratio(twins, ({ issues, incomplete }) => issues.length === 0 && incomplete === null),
    incomplete: ratio(scores, ({ incomplete }) => incomplete !== null),
    costCents: scores.reduce((sum, { costCents }) => sum + (costCents ?? 0), 0),
    unknownCosts: scores.filter(({ costCents }) => costCents === null).length,
  };
}
