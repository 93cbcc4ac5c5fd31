// The rewrites that several languages share.
import type { Rule } from './grammar.ts';
import { become, type Node, type Tree } from './tree.ts';

const CLOSERS = new Set([')', ']', '}', '>', '|']);

/** The same rule for each of the node types in `types`. */
export function forEach(types: string, rule: Rule): Record<string, Rule> {
  return Object.fromEntries(
    types
      .trim()
      .split(/\s+/)
      .map((type) => [type, rule]),
  );
}

export function inTurn(...rules: Rule[]): Rule {
  return (node, tree) => {
    for (const rule of rules) rule(node, tree);
  };
}

export const countOf = (node: Node, type: string): number => node.children.filter((c) => c.type === type).length;

export function drop(node: Node, ...types: string[]): void {
  node.children = node.children.filter((child) => !types.includes(child.type));
}

/** Drops the comma only if an item precedes it, since `(,)` is not `()`. */
export function dropTrailingComma({ children }: Node): void {
  const last = children.length - (CLOSERS.has(children.at(-1)?.type ?? '') ? 2 : 1);
  if (children[last]?.type === ',' && !/^[,([{<|]$/.test(children[last - 1]?.type ?? ',')) children.splice(last, 1);
}

/** For lists in which the comma after a lone item must stay, because it makes a tuple. */
export function dropCommaAfterSeveral(node: Node): void {
  if (countOf(node, ',') > 1) dropTrailingComma(node);
}

/**
 * Drops parentheses that are redundant whatever the operators' precedence, which grammars sometimes get wrong.
 * @param atoms The node types that bind tighter than any operator.
 * @param slots The node types that take a whole expression.
 */
export function dropParentheses(
  atoms: ReadonlySet<string>,
  slots: ReadonlySet<string>,
  areNeeded?: (inner: Node, parentheses: Node, tree: Tree) => boolean,
): Rule {
  return (node, tree) => {
    const inner = node.children[1];
    if (!inner || node.children.length !== 3 || areNeeded?.(inner, node, tree)) return;
    if (atoms.has(inner.type) || slots.has(node.parent?.type ?? '')) become(node, inner);
  };
}

/** `0XFF` is `0xff`, `1E+5` is `1e5` and `.5` is `0.5`. Digits, separators and suffixes stay. */
export function respellNumber(node: Node): void {
  const text = node.text?.toLowerCase();
  node.text = text?.startsWith('0x')
    ? text
    : text
        ?.replace(/^\./, '0.')
        .replace(/\.(?![\d_])/, '.0')
        .replace('e+', 'e');
}

/**
 * A string's body in a spelling that does not depend on its quotes. Each escape is closed, so that joining
 * two bodies cannot lengthen one: "\1" "2" is not "\12".
 */
export function spellEscapes(body: string): string {
  return body.replace(/\\([0-7]{1,3}|[xuU][\da-fA-F]*|.)/gs, (_, escaped: string) =>
    escaped === '"' || escaped === "'" ? escaped : `\\${escaped};`,
  );
}

/** Removes the spaces that begin every line that is not empty. */
export function dedent(lines: string[]): string[] {
  const margin = lines.reduce((least, line) => (line ? Math.min(least, line.search(/[^ ]|$/)) : least), Infinity);
  return lines.map((line) => line.slice(margin));
}
