import { commentRuns } from './comments.ts';
import type { Grammar } from './grammar.ts';
import { sortRuns } from './order.ts';
import { tokensOf } from './print.ts';
import { drop, dropCommaAfterSeveral, dropParentheses, dropTrailingComma, forEach, inTurn } from './rewrites.ts';
import { dropCommasInMacros, marksOfMacros } from './rust-macros.ts';
import { become, childOf, countBefore, type Mark, type Node, oneOf, type Tree } from './tree.ts';

const LISTS = `arguments parameters closure_parameters type_arguments type_parameters where_clause array_expression
  field_declaration_list ordered_field_declaration_list enum_variant_list tuple_struct_pattern slice_pattern`;
const JUMP = /^(return|break|continue)_expression$/;

/** Modules stay in order, since one may define macros for those after it. */
function sortImports(node: Node, tree: Tree): void {
  const hasAttribute = ({ start }: Node, before: Node | undefined): boolean => {
    const comment = tree.comments[countBefore(tree.comments, start) - 1];
    const isDocumented = comment && comment.start >= (before?.end ?? 0) && /^\/(\/\/|\*\*)/.test(comment.text);
    return isDocumented || before?.type === 'attribute_item';
  };
  for (const kind of ['use_declaration', 'extern_crate_declaration']) {
    sortRuns(node, tree, (child, before) => child.type === kind && !hasAttribute(child, before));
  }
}

function dropLastSemicolon({ children }: Node): void {
  if (children.at(-2)?.type === ';' && children.at(-1)?.type === '}') children.splice(-2, 1);
}

function respellUseList(node: Node, tree: Tree): void {
  const items = node.children.filter(({ type }) => !/^[{},]$/.test(type));
  const [only] = items;
  // `a::{self}` has no spelling without braces.
  if (only && items.length === 1 && tokensOf(only)[0]?.text !== 'self') {
    become(node, only);
    return;
  }
  const separate = (item: Node): Node => ({ ...item, type: 'item', text: undefined, children: tokensOf(item) });
  node.children = items.map(separate);
  sortRuns(node, tree, () => true);
  const punctuation = (text: string): Node => ({ type: text, text, start: node.start, end: node.start, children: [] });
  node.children = [punctuation('{'), ...node.children.flatMap((item) => [item, punctuation(',')]), punctuation('}')];
}

function flattenPath(node: Node): void {
  node.children = tokensOf(node);
}

/** The last statement needs no semicolon if it jumps, and the grammar wraps a final `if` or `match` as a statement. */
function respellTail({ children }: Node): void {
  const last = children.at(-2);
  const [expression, semicolon] = last?.type === 'expression_statement' ? last.children : [];
  if (last && expression && (!semicolon || JUMP.test(expression.type))) become(last, expression);
}

function dropBodyBraces(node: Node): void {
  const body = node.children.at(-1);
  if (childOf(node, '->')) return;
  while (body?.type === 'block' && body.children.length === 3 && body.children[1]?.type !== 'expression_statement') {
    become(body, body.children[1] ?? body);
  }
}

/** Nothing may follow `..base`, not even a comma. */
function dropCommaAfterField(node: Node): void {
  if (!childOf(node, 'base_field_initializer') && !childOf(node, 'remaining_field_pattern')) dropTrailingComma(node);
}

function dropLeadingBar(node: Node): void {
  const [bar, pattern] = node.children;
  if (bar?.type === '|' && pattern) become(node, pattern);
}

/** A backslash at a line's end skips the indentation that follows. */
function joinContinuedLines(node: Node): void {
  node.text = node.text?.replace(/\\(?:\r?\n[ \t\r\n]*|(.))/gs, (whole, escaped) => (escaped ? whole : ''));
}

/** Documentation with a code block in it is compiled and run. */
function docTests(tree: Tree): Mark[] {
  return commentRuns(tree)
    .filter(({ text }) => /\/[/*][/*!]/.test(text) && /```|~~~|[/!*](?: {4}| ?\t)|\/\*[*!]/.test(text))
    .map(({ start, text }) => ({ at: start, text: text.replace(/^[ \t]+(?=\/\/)/gm, '').trim() }));
}

export const rust: Grammar = {
  name: 'rust',
  reportsErrors: false,
  definitions: oneOf('function_item struct_item enum_item union_item trait_item impl_item mod_item macro_definition'),
  decorators: oneOf('attribute_item'),
  verbatim: oneOf('string_literal raw_string_literal lifetime label'),
  marks: (tree) => [...marksOfMacros(tree), ...docTests(tree)],
  prepare: dropCommasInMacros,
  isDirective: ({ text }) => /^\/\/[@~]/.test(text),
  rules: {
    ...forEach(LISTS, dropTrailingComma),
    ...forEach('field_initializer_list struct_pattern', dropCommaAfterField),
    ...forEach('tuple_expression tuple_type tuple_pattern', dropCommaAfterSeveral),
    ...forEach('source_file declaration_list', sortImports),
    block: inTurn(sortImports, respellTail),
    macro_definition: dropLastSemicolon,
    use_list: respellUseList,
    use_declaration: flattenPath,
    match_arm: inTurn((node) => drop(node, ','), dropBodyBraces),
    closure_expression: dropBodyBraces,
    or_pattern: dropLeadingBar,
    string_literal: joinContinuedLines,
    parenthesized_expression: dropParentheses(new Set(), oneOf('parenthesized_expression')),
  },
};
