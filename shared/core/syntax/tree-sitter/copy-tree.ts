import type { Tree as ParsedTree } from 'web-tree-sitter';
import type { Node, Token, Tree } from './tree.ts';

const MAX_DEPTH = 1_000;
/** Not \s, which takes in characters that compilers refuse. */
const VISIBLE = /[^ \t\r\n\f]+/g;

const isComment = (type: string): boolean => type === 'comment' || type === 'line_comment' || type === 'block_comment';
const isSpace = (code: number): boolean => code === 32 || code === 10 || code === 9;

/** Copies a tree out of the parser's memory, unless it is too deep or slow. Only whitespace between tokens is left out. */
export function copyTree(
  parsed: ParsedTree,
  source: string,
  verbatim: ReadonlySet<string>,
  isLate: () => boolean,
): Tree | undefined {
  const root: Node = { type: 'root', start: 0, end: source.length, children: [] };
  const tree: Tree = { source, nodes: [root], tokens: [], comments: [] };
  let parent = root;
  let depth = 0;
  let branches = 0;
  let copiedTo = 0;

  function add(node: Node): void {
    parent.children.push(node);
    tree.nodes.push(node);
  }

  function addToken(type: string, start: number, end: number): void {
    const token: Token = { type, start, end, text: source.slice(start, end), children: [], parent };
    copiedTo = Math.max(copiedTo, end);
    if (isComment(type)) {
      tree.comments.push(token);
    } else {
      tree.tokens.push(token);
      add(token);
    }
  }

  /** A grammar may leave tokens out of its tree. */
  function addHiddenText(end: number): void {
    while (copiedTo < end && isSpace(source.charCodeAt(copiedTo))) copiedTo++;
    if (end <= copiedTo) return;
    const from = copiedTo;
    for (const { 0: text, index } of source.slice(from, end).matchAll(VISIBLE)) {
      addToken('hidden', from + index, from + index + text.length);
    }
    copiedTo = end;
  }

  const cursor = parsed.walk();
  try {
    for (;;) {
      const { nodeType: type, startIndex: start, endIndex: end } = cursor;
      addHiddenText(start);
      if (!verbatim.has(type) && !isComment(type) && cursor.gotoFirstChild()) {
        if (++depth > MAX_DEPTH || (++branches % 1024 === 0 && isLate())) return undefined;
        const node: Node = { type, start, end, text: undefined, children: [], parent };
        add(node);
        parent = node;
        continue;
      }
      if (depth > 0) addToken(type, start, end);
      while (!cursor.gotoNextSibling()) {
        addHiddenText(parent.end);
        if (!cursor.gotoParent()) return tree;
        parent = parent.parent ?? root;
        depth--;
      }
    }
  } finally {
    cursor.delete();
  }
}
