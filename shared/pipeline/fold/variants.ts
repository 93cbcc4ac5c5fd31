import { diffChars } from 'diff';
import type { Group, Instance } from './sites.ts';

/** A rare edit that is so close to a common one that it is probably a mistyping of it. */
export interface Variant {
  of: Group;
  before: string;
  after: string;
  instances: Instance[];
}

const LEAST_COMMON = 15;
/** How many times as common as its variant an edit must be. */
const RARITY = 15;
const MAX_RARE = 20;
const MAX_COMMON_EDITS = 50;
const SHORT_NAME = 3;
const MAX_COMPARED_CHARS = 200;

/** @param groups Every edit of the change, commonest first. */
export function findVariants(groups: Group[]): Variant[] {
  const common = groups
    .filter(({ instances, files }) => instances.length >= LEAST_COMMON && files >= 3)
    .slice(0, MAX_COMMON_EDITS);
  const isRare = (instances: Instance[], of: Group): boolean =>
    instances.length <= MAX_RARE && instances.length * RARITY <= of.instances.length;

  const stutters = common.flatMap((of) => {
    const instances = of.instances.filter(({ edit }) => edit.stutters);
    const [first] = instances;
    return first && isRare(instances, of) ? [{ of, ...withNeighbours(first), instances }] : [];
  });
  const nearMisses = groups.flatMap(({ before, after, instances }) => {
    const of = common.find(
      (usual) => usual.before === before && isRare(instances, usual) && isMisspelling(after, usual.after),
    );
    return of ? [{ of, before, after, instances }] : [];
  });
  return [...stutters, ...nearMisses];
}

/** One character added, dropped, replaced or swapped with the next. */
function isMisspelling(text: string, usual: string): boolean {
  if (usual.length < 3 || usual.length > MAX_COMPARED_CHARS || Math.abs(text.length - usual.length) > 1) return false;
  const parts = diffChars(usual, text, { maxEditLength: 2 });
  const differing = parts?.filter(({ added, removed }) => added || removed).map(({ value }) => value) ?? [];
  // A difference in brackets or spaces comes from the code around the edit, and is no typing error.
  if (differing.length === 0 || differing.some((chars) => /[\s()[\]{}]/.test(chars))) return false;
  // A short name with another letter, as `.js` beside `.ts`, is another name.
  const words = new Set(text.match(/\w+/g));
  const lost = usual.match(/\w+/g)?.find((word) => !words.has(word));
  return (
    lost === undefined ||
    lost.length > SHORT_NAME ||
    (!/\d/.test(lost) && [...text].every((char) => usual.includes(char)))
  );
}

/** Adds the characters on either side, without which a doubled sign, as in `.//index`, looks like the usual edit. */
function withNeighbours({ edit: { before, after, origin } }: Instance): { before: string; after: string } {
  if (!origin) return { before, after };
  const left = /\S{0,3}$/.exec(origin.row.text.slice(0, origin.column))?.[0] ?? '';
  const right = origin.row.text.charAt(origin.column + before.length).trim();
  return { before: left + before + right, after: left + after + right };
}
