import { hierarchy, treemap, treemapSquarify } from 'd3-hierarchy';
import type { Entry } from './folder-tree.ts';

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Beside a lock file, all else would be a sliver that nobody could press. A group needs room for its label. */
const LEAST_AREA = 64 * 64;

export function tileBoxes(entries: Entry[], width: number, height: number): { entry: Entry; box: Box }[] {
  type Node = { entry?: Entry; children?: Node[] };
  const least = (entries.reduce((sum, { weight }) => sum + weight, 0) * LEAST_AREA) / (width * height);
  const root = hierarchy<Node>({ children: entries.map((entry) => ({ entry })) });
  root.sum(({ entry }) => (entry ? Math.max(entry.weight, entry.kind === 'group' ? 2 * least : least) : 0));
  const layOut = treemap<Node>().tile(treemapSquarify.ratio(1.2)).size([width, height]).paddingInner(3).round(true);
  return layOut(root)
    .leaves()
    .flatMap(({ data: { entry }, x0, y0, x1, y1 }) =>
      entry ? [{ entry, box: { left: x0, top: y0, width: x1 - x0, height: y1 - y0 } }] : [],
    );
}
