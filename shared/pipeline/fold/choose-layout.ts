import { CHARS_PER_TOKEN } from '../budget/worst-case.ts';
import { type Piece, pieceSize } from '../triage/pieces/piece.ts';
import { type Layout, layOut, type Material, type Style, showExtra } from './layout.ts';
import { type Offer, offersFor, offerTaken, piecesWith } from './offers.ts';
import { isFromFold } from './remarks.ts';

/** What the plan knows of costs and of earlier iterations. */
export interface Means {
  /** Whether they can all be read in this many input tokens, prompts included, and this share of the cap. */
  fits(pieces: Piece[], tokens: number, shareOfCap: number): boolean;
  /** Those that an earlier iteration did not finish. */
  stillToRead(pieces: Piece[]): Promise<Piece[]>;
}

interface Limit {
  tokens: number;
  shareOfCap: number;
}

const PLAIN: Limit = { tokens: 60_000, shareOfCap: 1 };
/** Leaves room for the summary. */
const TIGHT: Limit = { tokens: 55_000, shareOfCap: 1 };
/** Leaves room to check what the model suspects. */
const AMPLE: Limit = { tokens: 40_000, shareOfCap: 0.75 };
/** Lookalikes are worth more than further examples, so they may go beyond AMPLE, or a little beyond a larger layout. */
const LOOKING: Limit = { tokens: 42_000, shareOfCap: 0.85 };
const STRETCHED: Limit = { tokens: 55_000, shareOfCap: 0.95 };
/** For a change that is large however it is folded. */
const HALF_CAP: Limit = { tokens: Infinity, shareOfCap: 0.5 };
/** The most that a folded change may weigh, as a share of the plain one. */
const WORTH_FOLDING = 0.8;

/** The first that is within its limit is used. */
const STYLES: [Style, Limit][] = [
  [{ context: 3, foldsCritical: false }, AMPLE],
  [{ context: 1, foldsCritical: false }, AMPLE],
  [{ context: 0, foldsCritical: false }, TIGHT],
  [{ context: 0, foldsCritical: true }, TIGHT],
];

const sizeOf = (pieces: Piece[]): number => pieces.reduce((sum, piece) => sum + pieceSize(piece), 0);
/** The first test spares rendering a change that is far too large. */
const fits = (means: Means, pieces: Piece[], { tokens, shareOfCap }: Limit): boolean =>
  sizeOf(pieces) <= 2 * tokens * CHARS_PER_TOKEN && means.fits(pieces, tokens, shareOfCap);

export interface Choice extends Layout {
  /** The files that are shown only as further examples. */
  extras: string[];
  /** The files that show only lookalikes. */
  glances: string[];
}

/** @returns Undefined if the change is to be read as it is. */
export async function chooseLayout(material: Material, plain: Piece[], means: Means): Promise<Choice | undefined> {
  const layouts = STYLES.map(([style, limit]) => ({ ...layOut(material, style), limit }));
  const leanest = layouts.at(-1);
  if (!leanest || leanest.folded.size === 0) return undefined;

  const begun = await layoutBegun(material, layouts, means);
  if (begun) return addExtras(material, begun, async (extras) => readBefore(extras, means));
  if (fits(means, await means.stillToRead(plain), PLAIN)) return undefined;

  // Dropping context saves tokens too, but that is no reason to fold.
  const saves = (foldsCritical: boolean): boolean =>
    sizeOf(layOut(material, { context: 3, foldsCritical }).pieces) <= WORTH_FOLDING * sizeOf(plain);
  const sparesCritical = saves(false);
  if (!sparesCritical && !saves(true)) return undefined;
  const chosen = (sparesCritical && layouts.find(({ pieces, limit }) => fits(means, pieces, limit))) || leanest;
  const laid = accept(chosen, bestOffer(material, chosen, means));
  return addExtras(material, laid, async (extras) => {
    let count = extras.length;
    while (count > 0 && !fits(means, [...laid.pieces, ...extras.slice(0, count).flat()], AMPLE)) {
      count = Math.floor(count * 0.75);
    }
    return extras.slice(0, count);
  });
}

type Laid = Omit<Choice, 'extras'>;

function accept(layout: Layout, offer: Offer | undefined): Laid {
  if (!offer) return { ...layout, glances: [] };
  return { ...layout, pieces: piecesWith(layout, offer), glances: offer.apart.map(({ path }) => path) };
}

function bestOffer(material: Material, layout: Layout, means: Means): Offer | undefined {
  const limit = fits(means, layout.pieces, AMPLE) ? LOOKING : fits(means, layout.pieces, TIGHT) ? STRETCHED : HALF_CAP;
  return offersFor(material, layout).find((offer) => fits(means, piecesWith(layout, offer), limit));
}

/** The layout of which earlier iterations read most, and of equals the leanest. */
async function layoutBegun(material: Material, layouts: Layout[], means: Means): Promise<Laid | undefined> {
  let best: { layout: Laid; read: number } | undefined;
  for (const bare of layouts) {
    const layout = accept(bare, await offerTaken(offersFor(material, bare), means.stillToRead));
    const marked = layout.pieces.filter(isFromFold);
    if ((await means.stillToRead(marked)).length === marked.length) continue;
    const read = sizeOf(layout.pieces) - sizeOf(await means.stillToRead(layout.pieces));
    if (!best || read >= best.read) best = { layout, read };
  }
  return best?.layout;
}

/** An instalment buys no new examples, but keeps what was found in those that were read. */
async function readBefore(extras: Piece[][], means: Means): Promise<Piece[][]> {
  const unread = new Set(await means.stillToRead(extras.flat()));
  return extras.filter((pieces) => !pieces.some((piece) => unread.has(piece)));
}

const MAX_EXTRAS = 400;

async function addExtras(
  material: Material,
  { style, pieces, folded, glances }: Laid,
  select: (extras: Piece[][]) => Promise<Piece[][]>,
): Promise<Choice> {
  const files = new Map(material.files.map((file) => [file.entry.path, file]));
  const glanced = new Set(glances);
  const offered = new Map(
    material.examples.extra.slice(0, MAX_EXTRAS).flatMap((site) => {
      const file = files.get(site.path);
      return file && folded.has(site) && !glanced.has(site.path)
        ? [[showExtra(material, file, site, style), site] as const]
        : [];
    }),
  );
  const selected = await select([...offered.keys()]);
  const shown = new Set(selected.flatMap((extra) => offered.get(extra) ?? []));
  return {
    style,
    glances,
    pieces: [...pieces, ...selected.flat()],
    folded: new Set([...folded].filter((site) => !shown.has(site))),
    extras: [...shown].map(({ path }) => path),
  };
}
