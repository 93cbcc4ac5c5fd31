/** A syntax node that rules may rewrite in place. A token has `text` and no children. */
export interface Node {
  type: string;
  start: number;
  end: number;
  text?: string;
  children: Node[];
  parent?: Node;
}

export interface Token extends Node {
  text: string;
}

/** A fact of layout that carries meaning, such as a line break that ends a statement. */
export interface Mark {
  at: number;
  text: string;
}

export interface Tree {
  source: string;
  /** The root first, and each node before its children. Comments are not among them. */
  nodes: [Node, ...Node[]];
  /** In the order of the source, as they were before any rewriting. */
  tokens: Token[];
  comments: Token[];
}

export const isToken = (node: Node): node is Token => node.text !== undefined;

export const sourceOf = (node: Node, tree: Tree): string => tree.source.slice(node.start, node.end);

export const childOf = (node: Node, type: string): Node | undefined => node.children.find((c) => c.type === type);

export const oneOf = (names: string): ReadonlySet<string> => new Set(names.trim().split(/\s+/));

export function tokenAt(place: Node, type: string, text = type): Token {
  return { type, text, start: place.start, end: place.end, children: [] };
}

/** Gives `node` another's content. It keeps its place in the tree and in the source. */
export function become(node: Node, { type, text, children }: Pick<Node, 'type' | 'text' | 'children'>): void {
  Object.assign(node, { type, text, children });
}

/** The text that lies before `tokens[index]` and after the token before it. */
export function gapBefore({ source, tokens }: Tree, index: number): string {
  return source.slice(tokens[index - 1]?.end ?? 0, tokens[index]?.start);
}

/** How many of the ascending `items` start before `position`. */
export function countBefore(items: readonly { start: number }[], position: number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((items[middle]?.start ?? position) < position) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function startingIn<T extends { start: number }>(items: readonly T[], start: number, end: number): T[] {
  return items.slice(countBefore(items, start), countBefore(items, end));
}

export function flatTree(source: string, tokens: Token[], comments: Token[]): Tree {
  return { source, nodes: [{ type: 'root', start: 0, end: source.length, children: tokens }], tokens, comments };
}
