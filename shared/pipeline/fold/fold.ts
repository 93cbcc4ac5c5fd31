import type { Hunk } from '../../core/diff/file-diff.ts';
import type { Finding } from '../../core/review/issue.ts';
import type { FileEntry, RepeatedEdit } from '../../core/review/result.ts';
import type { Piece } from '../triage/pieces/piece.ts';
import type { TriagedFile } from '../triage/triage.ts';
import { type Census, isCodemod, takeCensus } from './census.ts';
import { type Choice, chooseLayout, type Means } from './choose-layout.ts';
import { chooseExamples, type Examples } from './examples.ts';
import { rememberingHeads } from './head-texts.ts';
import { findLeftovers, type Leftover, type Surroundings } from './leftovers.ts';
import { findLookalikes, type Lookalike } from './lookalikes.ts';
import { withLines } from './offers.ts';
import { type Group, type Instance, linesOf, type Site } from './sites.ts';
import { readable, slipFindings } from './slips.ts';

export interface Fold {
  /** What to read in place of the plain pieces, in order. Undefined if nothing is folded. */
  pieces: Piece[] | undefined;
  /** For the files that were given, by path. */
  entries: Map<string, FileEntry>;
  edits: RepeatedEdit[];
  findings: Finding[];
  folding: Folding;
  /** For each file with lookalikes, its hunks and them, whether or not they are shown this time. */
  extendedHunks: Map<string, Hunk[]>;
}

const MAX_EDITS = 100;
const MAX_PLACES = 50;
const MAX_EXAMPLES = 3;

/**
 * Finds the edits that a change repeats and the slips among them, and folds it if it is too large to read plainly.
 * @param files Those to be read, riskiest first.
 * @param plain What would be read without folding.
 * @returns Undefined for a change that is neither folded nor a codemod.
 */
export async function fold(
  files: TriagedFile[],
  plain: Piece[],
  given: Surroundings,
  means: Means,
): Promise<Fold | undefined> {
  const changed = new Set(given.diffs.map(({ path }) => path));
  const tree = { ...given, snapshot: given.snapshot && rememberingHeads(given.snapshot, changed) };
  const census = await takeCensus(files, tree.diffs, tree.snapshot);
  if (census.routine.size === 0) return undefined;
  const examples = chooseExamples(census);
  const lookalikes = isCodemod(census) ? await findLookalikes(census, tree) : [];
  const choice = await chooseLayout({ files, census, examples, lookalikes }, plain, means);
  if (!choice && !isCodemod(census)) return undefined;

  const folded = choice?.folded ?? new Set<Site>();
  const leftovers = await findLeftovers(census.changes, tree);
  const slipped = new Set([...census.variants, ...leftovers].map(({ of }) => of));
  const listed = census.changes.filter((change, rank) => rank < MAX_EDITS || slipped.has(change));
  return {
    pieces: choice?.pieces,
    extendedHunks: extendHunks(files, lookalikes),
    entries: new Map(files.map(({ entry }) => [entry.path, countLines(entry, census, folded)])),
    edits: listed.map((change) => describeEdit(change, census, leftovers)),
    findings: slipFindings(census.variants, leftovers, changed),
    folding: {
      ...dependencies(census, examples, choice),
      shownIn: listed.map(({ instances }) => countByPath(instances.filter(({ site }) => !folded.has(site)))),
    },
  };
}

function extendHunks(files: TriagedFile[], lookalikes: Lookalike[]): Map<string, Hunk[]> {
  const byPath = new Map<string, Hunk[]>();
  for (const { path, hunk } of lookalikes) byPath.set(path, [...(byPath.get(path) ?? []), hunk]);
  return new Map(
    files.flatMap(({ entry: { path }, hunks }) => {
      const more = byPath.get(path);
      return more ? [[path, withLines(hunks, more)]] : [];
    }),
  );
}

function countLines(entry: FileEntry, { sites, routine }: Census, folded: Set<Site>): FileEntry {
  const own = sites.get(entry.path);
  const total = (test: (site: Site) => boolean): number =>
    (own ?? []).filter(test).reduce((sum, site) => sum + linesOf(site), 0);
  const foldedLines = total((site) => folded.has(site));
  const handLines = own
    ? total((site) => !routine.has(site))
    : entry.additions + entry.deletions - (entry.formattingLines ?? 0);
  return {
    ...entry,
    ...(foldedLines > 0 && { foldedLines }),
    ...(handLines > 0 && { handLines }),
    ...(foldedLines > 0 && own?.every((site) => folded.has(site)) && { disposition: 'folded' }),
  };
}

function describeEdit(change: Group, { variants }: Census, leftovers: Leftover[]): RepeatedEdit {
  return {
    before: readable(change.before),
    after: readable(change.after),
    count: change.instances.length,
    files: change.files,
    shown: 0,
    examples: spreadPlaces(change.instances),
    leftovers: leftovers
      .filter(({ of }) => of === change)
      .slice(0, MAX_PLACES)
      .map(({ path, line }) => ({ path, line })),
    variants: variants
      .filter(({ of }) => of === change)
      .slice(0, MAX_PLACES)
      .map(({ before, after, instances }) => ({
        before: readable(before),
        after: readable(after),
        places: instances.map(({ site, edit }) => ({ path: site.path, line: edit.line })),
      })),
  };
}

/** From different files, at even steps through the change. */
function spreadPlaces(instances: Instance[]): RepeatedEdit['examples'] {
  const lines = new Map<string, number>();
  for (const { site, edit } of instances) if (!lines.has(site.path)) lines.set(site.path, edit.line);
  const step = Math.max(1, Math.floor(lines.size / MAX_EXAMPLES));
  return [...lines]
    .filter((_, index) => index % step === 0)
    .slice(0, MAX_EXAMPLES)
    .map(([path, line]) => ({ path, line }));
}

function dependencies(
  { sites, routine }: Census,
  { base }: Examples,
  choice: Choice | undefined,
): Omit<Folding, 'shownIn'> {
  if (!choice) return { examples: [], reliance: [], extras: [], glances: [] };
  const numbers = new Map([...base.keys()].map((pattern, index) => [pattern, index]));
  const extras = new Set(choice.extras);
  return {
    examples: [...base.values()].map((own) => own.map(({ path }) => path)),
    reliance: [...sites].flatMap(([path, own]): Folding['reliance'] => {
      const reliant = own.filter((site) => choice.folded.has(site) || extras.has(path));
      const patterns = new Set(reliant.flatMap((site) => routine.get(site) ?? []));
      return patterns.size > 0 ? [[path, [...patterns].flatMap((pattern) => numbers.get(pattern) ?? [])]] : [];
    }),
    extras: choice.extras,
    glances: choice.glances,
  };
}

function countByPath(instances: Instance[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const { site } of instances) counts.set(site.path, (counts.get(site.path) ?? 0) + 1);
  return [...counts];
}

/** What the accounts of a change with repeated edits depend on. */
export interface Folding {
  /** For each pattern of edit, the files that hold its base examples. */
  examples: string[][];
  /** For each file with folded lines, its patterns, as indexes into `examples`. */
  reliance: [path: string, patterns: number[]][];
  /** The files that are shown only as further examples. */
  extras: string[];
  /** The files that show only unchanged lines. Nothing depends on those being read. */
  glances: string[];
  /** For each of the plan's `edits`, how many instances each file shows. */
  shownIn: [path: string, count: number][][];
}
