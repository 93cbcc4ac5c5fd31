import type { FileDiff } from '../../core/diff/file-diff.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import { remarksOn } from '../triage/remarks.ts';
import type { TriagedFile } from '../triage/triage.ts';
import { headTexts } from './head-texts.ts';
import { findSites, type Group, type Instance, linesOf, type Site } from './sites.ts';
import { isFreeForm, type Looseness, loosenessOf } from './spacing.ts';
import type { TokenEdit } from './token-edits.ts';
import { findVariants, type Variant } from './variants.ts';

export const LEAST_FILES = 3;

/** Which edits a change repeats. */
export interface Census {
  /** The sites of each file that may be folded, by path. */
  sites: Map<string, Site[]>;
  /** Edits that are repeated, whatever their neighbours. Commonest first. */
  changes: Group[];
  /**
   * Repeated edits, split by the kinds of token beside them and by their owner (see owners.ts). Only these are folded.
   * Commonest first.
   */
  patterns: Group[];
  /** The sites that hold nothing but instances of patterns, with those patterns. */
  routine: Map<Site, Group[]>;
  variants: Variant[];
}

/** @param diffs The whole change, before triage. */
export async function takeCensus(
  files: TriagedFile[],
  diffs: FileDiff[],
  snapshot: Snapshot | undefined,
): Promise<Census> {
  // A file with a remark, such as a new mode, has changed in a way that no example of its lines would show.
  const plainlyEdited = new Set(
    diffs
      .filter((file) => (file.status === 'modified' || file.status === 'renamed') && remarksOn(file).length === 0)
      .map(({ path }) => path),
  );
  const foldable = files
    .filter(({ entry }) => plainlyEdited.has(entry.path))
    .sort((a, b) => (a.entry.path < b.entry.path ? -1 : 1));
  const looseness = new Map<string, Looseness>();
  const freeForm = foldable.map(({ entry }) => entry.path).filter(isFreeForm);
  for await (const [path, text] of headTexts(snapshot, freeForm)) looseness.set(path, loosenessOf(path, text));
  const sites = new Map(
    foldable.map(({ entry: { path }, pieces }) => {
      const hunks = pieces.flatMap((piece) => piece.hunks);
      return [path, findSites(path, hunks, looseness.get(path) ?? loosenessOf(path, undefined))];
    }),
  );

  const allSites = [...sites.values()].flat();
  const instances = allSites.flatMap((site) => site.edits.map((edit) => ({ edit, site })));
  const groups = groupBy(instances, ({ change }) => change);
  const variants = findVariants(groups);
  const suspect = new Set(variants.flatMap((variant) => variant.instances));
  const changes = groups.filter((group) => isRepeated(group) && !group.instances.every((one) => suspect.has(one)));
  const patterns = changes
    .flatMap((change) =>
      groupBy(
        change.instances.filter((instance) => !suspect.has(instance)),
        ({ setting, owner = '' }) => `${setting}\0${owner}`,
      ),
    )
    .filter(isRepeated)
    .sort(commonestFirst);

  const patternOf = new Map(patterns.flatMap((pattern) => pattern.instances.map(({ edit }) => [edit, pattern])));
  const routine = new Map<Site, Group[]>();
  for (const site of allSites) {
    const own = site.edits.map((edit) => patternOf.get(edit));
    if (site.isUnderstood && own.every((pattern) => pattern !== undefined)) routine.set(site, [...new Set(own)]);
  }
  return { sites, changes, patterns, routine, variants };
}

const CODEMOD_FILES = 15;
const CODEMOD_SHARE = 0.25;

/** Whether one edit runs through many files, and repetition is a good part of what was edited. */
export function isCodemod({ sites, changes, routine }: Census): boolean {
  const total = (some: Site[]): number => some.reduce((sum, site) => sum + linesOf(site), 0);
  return (
    changes.some(({ files }) => files >= CODEMOD_FILES) &&
    total([...routine.keys()]) >= CODEMOD_SHARE * total([...sites.values()].flat())
  );
}

const isRepeated = ({ files }: Group): boolean => files >= LEAST_FILES;
const commonestFirst = (a: Group, b: Group): number => b.instances.length - a.instances.length;

function groupBy(instances: Instance[], keyOf: (edit: TokenEdit) => string): Group[] {
  const groups = new Map<string, Group>();
  for (const instance of instances) {
    const { edit, site } = instance;
    let group = groups.get(keyOf(edit));
    if (!group) {
      group = { before: edit.before, after: edit.after, instances: [], files: 0 };
      groups.set(keyOf(edit), group);
    }
    if (group.instances.at(-1)?.site.path !== site.path) group.files++;
    group.instances.push(instance);
  }
  return [...groups.values()].sort(commonestFirst);
}
