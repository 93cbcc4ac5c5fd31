import type { Mark, Node, Token, Tree } from './tree.ts';

/** Rewrites a node to its canonical spelling. Its children have been rewritten, and its parent has not. */
export type Rule = (node: Node, tree: Tree) => void;

/** What one language's formatters may change, and what they may not. */
export interface Grammar {
  /** Names the file tree-sitter-NAME.wasm. */
  name: string;
  reportsErrors: boolean;
  /** Valid code that the grammar cannot read. An error in a file that may have some proves nothing. */
  unsupported?: RegExp;
  /** The node types at which a file may be split. */
  definitions: ReadonlySet<string>;
  /** Node types that stand before a definition as its siblings, and belong to it. */
  decorators?: ReadonlySet<string>;
  /** Node types that are kept as one token, whitespace and all. */
  verbatim: ReadonlySet<string>;
  /** Rewrites what may stand in a node of any type. Runs before the rules. */
  prepare?(tree: Tree): void;
  /** By node type. */
  rules: Record<string, Rule>;
  /** The layout and the blocks of comments that carry meaning. Sees the tree before any rule. */
  marks?(tree: Tree): Mark[];
  /** Whether tools obey a comment, beyond those that they obey in every language. */
  isDirective?(comment: Token): boolean;
  /** Removes from a comment's body the markup that formatters respell. */
  plainProse?(body: string): string;
  /** A lexer, for a language that tree-sitter misreads. It gives the form, and tree-sitter only finds definitions. */
  lex?(source: string): Tree | { errorLine: number };
}
