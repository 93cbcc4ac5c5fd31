import type { Piece } from '../triage/pieces/piece.ts';
import type { TriagedFile } from '../triage/triage.ts';
import type { Census } from './census.ts';
import type { Examples } from './examples.ts';
import type { Lookalike } from './lookalikes.ts';
import { narrow } from './narrow.ts';
import { EXCERPT, exampleRemark } from './remarks.ts';
import type { Group, Site } from './sites.ts';

export interface Style {
  /** Unchanged lines around each block that is shown. */
  context: number;
  foldsCritical: boolean;
}

/** One way to show a change. */
export interface Layout {
  style: Style;
  /** In the order of reading. */
  pieces: Piece[];
  folded: Set<Site>;
}

export interface Material {
  /** Those to be read, riskiest first. */
  files: TriagedFile[];
  census: Census;
  examples: Examples;
  lookalikes: Lookalike[];
}

/** Critical files are read first, then the examples on which other files depend, then the other edits made by hand. */
export function layOut({ files, census, examples }: Material, style: Style): Layout {
  const standsFor = new Map<Site, Group>();
  for (const [pattern, sites] of examples.base) for (const site of sites) standsFor.set(site, pattern);
  const folded = new Set<Site>();
  const [critical, exemplary, others]: [Piece[], Piece[], Piece[]] = [[], [], []];
  for (const { entry, pieces } of files) {
    const isCritical = entry.class === 'critical';
    const sites = census.sites.get(entry.path) ?? [];
    const patterns = sites.flatMap((site) => standsFor.get(site) ?? []);
    const staysWhole = (isCritical && !style.foldsCritical) || !census.sites.has(entry.path);
    if (!staysWhole) for (const site of sites) if (census.routine.has(site) && !standsFor.has(site)) folded.add(site);
    const shown = sites.filter((site) => !folded.has(site));
    if (!staysWhole && shown.length === 0) continue;
    const own = staysWhole && !isCritical ? pieces : show(pieces, sites, shown, patterns, style, staysWhole);
    (isCritical ? critical : patterns.length > 0 ? exemplary : others).push(
      ...own.map((piece) => ({ ...piece, alone: false })),
    );
  }
  return { style, pieces: [...critical, ...exemplary, ...others], folded };
}

/** The piece for an example beyond the base ones. */
export function showExtra({ census }: Material, file: TriagedFile, site: Site, style: Style): Piece[] {
  const sites = census.sites.get(site.path) ?? [];
  const pieces = show(file.pieces, sites, [site], census.routine.get(site) ?? [], style, false);
  return pieces.map((piece) => ({ ...piece, alone: false }));
}

function show(
  pieces: Piece[],
  sites: Site[],
  shown: Site[],
  patterns: Group[],
  { context }: Style,
  staysWhole: boolean,
): Piece[] {
  const [commonest] = patterns.toSorted((a, b) => b.instances.length - a.instances.length);
  const remarks = [
    ...(commonest ? [exampleRemark(commonest.instances.length, commonest.files)] : []),
    ...(shown.length < sites.length ? [EXCERPT] : []),
  ];
  const blocks = shown.flatMap((site) => site.blocks);
  return (staysWhole ? pieces : narrow(pieces, blocks, context)).map((piece) => ({
    ...piece,
    remarks: [...piece.remarks, ...remarks],
  }));
}
