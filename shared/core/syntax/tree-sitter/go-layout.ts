import { commentRuns, trimLines } from './comments.ts';
import { childOf, gapBefore, type Mark, type Node, oneOf, type Tree } from './tree.ts';

/** The nodes whose items end in semicolons, written or not. */
export const STATEMENT_LISTS = `source_file statement_list import_spec_list field_declaration_list interface_type
  const_declaration var_spec_list type_declaration`;

const LISTS = oneOf(STATEMENT_LISTS);
const ENDS_A_LINE = /identifier$|_literal$|^(true|false|nil|iota|break|continue|fallthrough|return|\+\+|--|[)\]}])$/;

function endsAnItem(token: Node): boolean {
  for (let node = token; node.parent; node = node.parent) {
    if (LISTS.has(node.parent.type) && !/^[)}]$/.test(node.type)) return true;
    if (node.parent.children.at(-1) !== node) return false;
  }
  return false;
}

/** Go puts a semicolon at these line ends, where the grammar reads on. */
function straySemicolons(tree: Tree): Mark[] {
  return tree.tokens.flatMap((token, index) =>
    ENDS_A_LINE.test(token.type) && gapBefore(tree, index + 1).includes('\n') && !endsAnItem(token)
      ? [{ at: token.end, text: `${token.text};` }]
      : [],
  );
}

export const importsC = (spec: Node): boolean => /^.C.$/.test(spec.children.at(-1)?.text ?? '');

/** A cgo preamble is C, an example's output is its assertion, and some directives depend on the space around them. */
function obeyedComments(tree: Tree): Mark[] {
  const cgo = tree.nodes.findLast((node) => node.type === 'import_spec' && importsC(node));
  const header = tree.nodes.find((node) => childOf(node, 'package'));
  return commentRuns(tree).flatMap(({ text, start, next }) => {
    if (cgo && header && start > header.start && start < cgo.start) return [{ at: start, text }];
    const lines = trimLines(text);
    if (/^(\/[/*][ \t]*)?(unordered )?output:/im.test(lines)) {
      return [{ at: start, text: `${text.includes('/*') ? text : lines.trim()} ${next}` }];
    }
    const constraints = lines.slice(0, lines.lastIndexOf('\n\n') + 1).match(/^\/\/ ?\+build.*/gm) ?? [];
    const positions = text.match(/^\/\/line .*/gm) ?? [];
    return [...constraints, ...positions].map((directive) => ({ at: start, text: directive }));
  });
}

export const marksOfGo = (tree: Tree): Mark[] => [...straySemicolons(tree), ...obeyedComments(tree)];
