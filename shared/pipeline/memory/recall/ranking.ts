import { TermIndex } from './term-index.ts';
import { cosine, type Vector } from './vectors.ts';

export interface Comparable {
  terms: string[];
  vector: Vector | undefined;
}

/**
 * Some models put any two texts at a cosine of 0.1, and others at 0.8. These unrelated issues are embedded with each
 * query to find that floor, so that one threshold serves every model.
 */
export const YARDSTICKS = [
  'Tooltip is drawn behind the dialog\nIts stacking order is lower than the overlay, so nobody can read the hint.',
  'Audio plays at half speed\nThe sample rate of the recording is ignored when the two channels are mixed.',
  'Chess move leaves the king in check\nCastling is allowed through a square that a bishop attacks.',
  'Shader gets the normals in the wrong space\nThe lighting turns with the camera, because the matrix is not inverted.',
  'Thermostat mixes up its scales\nA reading in Fahrenheit is compared with a limit in Celsius, so the heater stays on.',
];

/** The part of the score that comes from vectors, where both sides have one. */
const VECTOR_SHARE = 0.85;
/** Paraphrases share fewer terms than meaning, so term scores are stretched to the scale of the vectors'. */
const TERM_SCALE = 1.6;

/** Scores a fixed list of items against queries, from about 0 (unrelated) to 1 or more (the same). */
export class Ranking<Item extends Comparable> {
  private readonly index: TermIndex;

  constructor(private readonly items: Item[]) {
    this.index = new TermIndex(items.map(({ terms }) => terms));
  }

  /** Those that score at least `least`, nearest first. */
  near(query: Comparable, yardsticks: Vector[], least: number): { item: Item; score: number }[] {
    const byTerms = this.index.closeness(query.terms);
    const byVector = vectorCloseness(query.vector, yardsticks);
    const found: { item: Item; score: number }[] = [];
    this.items.forEach((item, at) => {
      const terms = (byTerms[at] as number) * TERM_SCALE;
      const score = terms * (1 - VECTOR_SHARE) + (byVector(item.vector) ?? terms) * VECTOR_SHARE;
      if (score >= least) found.push({ item, score });
    });
    return found.sort((a, b) => b.score - a.score);
  }
}

function vectorCloseness(query: Vector | undefined, yardsticks: Vector[]): (to?: Vector) => number | undefined {
  if (!query) return () => undefined;
  // The median, in case the query is about one of the yardsticks' subjects.
  const cosines = yardsticks.map((yardstick) => cosine(query, yardstick) ?? 0).sort((a, b) => a - b);
  const floor = cosines[Math.floor(cosines.length / 2)] ?? 0;
  // A server that gives every text the same vector says nothing.
  if (floor > 0.99) return () => undefined;
  return (to) => {
    const similarity = to && cosine(query, to);
    return similarity === undefined ? undefined : (similarity - floor) / (1 - floor);
  };
}
