// Which pieces a reviewer should see side by side.
import { nameOf } from '../../../core/diff/paths.ts';
import { isConfiguration, isTest } from '../../../core/settings/path-kinds.ts';
import { type Piece, pieceSize } from './piece.ts';

export interface Group {
  pieces: Piece[];
  size: number;
}

const TEST_AFFIX = /^test[_-]|[._-]?(?:tests?|spec)$/i;
const DEFINITION = /\b(?:function|func|def|fn|fun|class|interface|struct|type) +(?:\([^)]{0,80}\) *)?(\w{4,})/g;
const CALL = /\b(\w{4,})[({]/g;

function subjectOf(path: string): string {
  const stem = nameOf(path).replace(/\.[^.]*$/, '');
  return isTest(path) ? stem.replace(TEST_AFFIX, '') : stem;
}

function namesIn({ hunks }: Piece, pattern: RegExp, hasHeadings: boolean): string[] {
  const changed = hunks.flatMap(({ heading, lines }) => [
    ...(hasHeadings ? [heading] : []),
    ...lines.filter((line) => line[0] !== ' '),
  ]);
  return [...new Set(Array.from(changed.join('\n').matchAll(pattern), ([, name]) => name as string))];
}

/** A tie joins a piece that seeks a name to one that bears it. The strongest comes first. */
const TIES: Record<'bears' | 'seeks', (piece: Piece) => string[]>[] = [
  { bears: ({ path }) => [path], seeks: ({ path }) => [path] },
  {
    bears: ({ path }) => (isTest(path) ? [] : [subjectOf(path)]),
    seeks: ({ path }) => (isTest(path) ? [subjectOf(path)] : []),
  },
  {
    bears: ({ path }) => [nameOf(path)],
    seeks: ({ path }) => (isConfiguration(path) ? [nameOf(path)] : []),
  },
  { bears: (piece) => namesIn(piece, DEFINITION, true), seeks: (piece) => namesIn(piece, CALL, false) },
];

/**
 * Joins a file's chunks, a source and its test, sibling manifests, and a caller and its callee, as far as they fit.
 * @param pieces Riskiest first, as the groups are too.
 */
export function groupRelated(pieces: Piece[], fits: (size: number, count: number) => boolean): Group[] {
  const groupOf = new Map(pieces.map((piece): [Piece, Group] => [piece, { pieces: [piece], size: pieceSize(piece) }]));
  for (const { bears, seeks } of TIES) {
    const bearers = new Map(pieces.toReversed().flatMap((piece) => bears(piece).map((name) => [name, piece] as const)));
    for (const piece of pieces) {
      for (const name of seeks(piece)) {
        const [own, other] = [groupOf.get(piece), groupOf.get(bearers.get(name) ?? piece)];
        if (!own || !other || own === other) continue;
        if (!fits(own.size + other.size, own.pieces.length + other.pieces.length)) continue;
        other.pieces.push(...own.pieces);
        other.size += own.size;
        for (const moved of own.pieces) groupOf.set(moved, other);
      }
    }
  }
  return [...new Set(groupOf.values())];
}
