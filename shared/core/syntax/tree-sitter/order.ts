// Sorting, for lists whose order has no effect.
import { textsOf } from './print.ts';
import { countBefore, type Node, type Tree } from './tree.ts';

function sorted(nodes: Node[]): Node[] {
  const keyed = nodes.map((node) => ({ node, key: textsOf(node).join(' ') }));
  return keyed.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key)).map(({ node }) => node);
}

/** Sorts each run of movable children. A comment ends a run, and holds in place an item that it follows or is in. */
export function sortRuns(node: Node, tree: Tree, isMovable: (child: Node, before: Node | undefined) => boolean): void {
  const { comments, source } = tree;
  const runs: Node[][] = [];
  let open: Node[] | undefined;
  node.children.forEach((child, index) => {
    const before = node.children[index - 1];
    const commentsBefore = countBefore(comments, child.start);
    const next = comments[commentsBefore];
    const isHeld = next && (next.start < child.end || /^[ \t,;]*$/.test(source.slice(child.end, next.start)));
    const moves = !isHeld && isMovable(child, before);
    if (moves && open && before && countBefore(comments, before.start) === commentsBefore) {
      open.push(child);
    } else {
      runs.push([child]);
      open = moves ? runs.at(-1) : undefined;
    }
  });
  node.children = runs.flatMap((run) => (run.length > 1 ? sorted(run) : run));
}
