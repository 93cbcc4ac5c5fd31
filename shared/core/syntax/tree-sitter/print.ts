import { isToken, type Node, type Token } from './tree.ts';

/** Spells out a tree so that no two different trees give the same text. */
export function print(root: Node, onToken?: (token: Token) => void): string {
  let printed = '';
  const pending: (Node | undefined)[] = [root];
  while (pending.length > 0) {
    const node = pending.pop();
    if (!node) {
      printed += ')';
    } else if (isToken(node)) {
      printed += `${node.text.length}:${node.text}${node.type === node.text ? '' : node.type} `;
      onToken?.(node);
    } else {
      printed += `(${node.type} `;
      pending.push(undefined);
      for (let index = node.children.length - 1; index >= 0; index--) pending.push(node.children[index]);
    }
  }
  return printed;
}

export function tokensOf(root: Node): Token[] {
  const tokens: Token[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (isToken(node)) tokens.push(node);
    for (const child of node.children.toReversed()) pending.push(child);
  }
  return tokens;
}

export const textsOf = (root: Node): string[] => tokensOf(root).map(({ text }) => text);
