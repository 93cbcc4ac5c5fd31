// The choice depends on the change alone, so that an instalment finds the pieces of the last one in the cache.
import { digest } from '../../core/base/hash.ts';
import { folderOf } from '../../core/diff/paths.ts';
import type { Census } from './census.ts';
import type { Group } from './sites.ts';
import { linesOf, type Site } from './sites.ts';

export interface Examples {
  /** For each pattern, the sites that must be read before any instance of it counts as folded. */
  base: Map<Group, Site[]>;
  /** Sites worth reading if there is budget to spare, best first. Each lies in a file that shows nothing else. */
  extra: Site[];
}

/** A pattern gets one base example for each digit of its count, up to this. */
const MAX_BASE_EXAMPLES = 3;
const EXTRAS_PER_DOUBLING = 2;
const SHORT_SITE_LINES = 6;

export function chooseExamples({ sites, patterns, routine }: Census): Examples {
  const handEdited = new Set([...sites].flatMap(([path, own]) => (own.every((site) => routine.has(site)) ? [] : path)));
  // Ranking by a hash spreads the choice over the tree, and most pushes leave it as it was.
  const lots = new Map([...sites.keys()].map((path) => [path, Number.parseInt(digest(path, 8), 16)]));
  const bulk = (site: Site): number =>
    Math.ceil(Math.log2(Math.max(1, linesOf(site) / SHORT_SITE_LINES))) + (handEdited.has(site.path) ? 0.5 : 0);
  const candidates = new Map(
    patterns.map((pattern) => {
      const ranked = [...new Set(pattern.instances.map(({ site }) => site))]
        .map((site) => ({ site, bulk: bulk(site), lot: lots.get(site.path) ?? 0 }))
        .sort((a, b) => a.bulk - b.bulk || a.lot - b.lot);
      return [pattern, foldersFirst(ranked.map(({ site }) => site))];
    }),
  );

  const base = new Map<Group, Site[]>();
  const chosen = new Set<Site>();
  // Rarest first, since their examples often show the common edits too.
  for (const [pattern, ranked] of [...candidates].reverse()) {
    if (!ranked.some((site) => routine.has(site))) continue;
    const wanted = Math.min(MAX_BASE_EXAMPLES, String(pattern.instances.length).length);
    const examples = foldersFirst(
      ranked.filter((site) => chosen.has(site)).concat(ranked.filter((site) => !chosen.has(site))),
    );
    base.set(pattern, examples.slice(0, wanted));
    for (const site of examples.slice(0, wanted)) chosen.add(site);
  }

  const taken = new Set([...handEdited, ...[...chosen].map(({ path }) => path)]);
  const extra: { site: Site; round: number }[] = [];
  for (const [pattern, ranked] of candidates) {
    const wanted = EXTRAS_PER_DOUBLING * Math.log2(pattern.instances.length / 2);
    let round = 0;
    for (const site of ranked) {
      if (round >= wanted) break;
      if (taken.has(site.path)) continue;
      taken.add(site.path);
      extra.push({ site, round: round++ });
    }
  }
  return { base, extra: extra.sort((a, b) => a.round - b.round).map(({ site }) => site) };
}

/** Moves the first site of each folder to the front, and then the first of each file. */
function foldersFirst(sites: Site[]): Site[] {
  const [folders, paths] = [new Set<string>(), new Set<string>()];
  const [ofFolder, ofFile, rest]: [Site[], Site[], Site[]] = [[], [], []];
  for (const site of sites) {
    if (paths.has(site.path)) {
      rest.push(site);
      continue;
    }
    const folder = folderOf(site.path);
    (folders.has(folder) ? ofFile : ofFolder).push(site);
    paths.add(site.path);
    folders.add(folder);
  }
  return ofFolder.concat(ofFile, rest);
}
