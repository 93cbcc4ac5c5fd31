import type { Grammar } from './grammar.ts';
import { sortRuns } from './order.ts';
import { textsOf } from './print.ts';
import { dropParentheses, dropTrailingComma, forEach } from './rewrites.ts';
import { childOf, gapBefore, type Mark, type Node, oneOf, type Tree } from './tree.ts';

const TYPES = 'class_declaration struct_declaration interface_declaration record_declaration enum_declaration';
const MEMBERS = 'method_declaration constructor_declaration property_declaration operator_declaration';
const LISTS = `initializer_expression enum_member_declaration_list anonymous_object_creation_expression
  switch_expression collection_expression property_pattern_clause list_pattern`;
const SLOTS = oneOf('return_statement arrow_expression_clause parenthesized_expression');

/** `partial` and `ref` must come last. */
function sortModifiers(node: Node, tree: Tree): void {
  sortRuns(node, tree, (child) => child.type === 'modifier' && !/^(partial|ref)$/.test(textsOf(child).join('')));
}

/** The global ones must come first. */
function sortUsings(node: Node, tree: Tree): void {
  sortRuns(node, tree, (child) => child.type === 'using_directive' && !childOf(child, 'global'));
}

/** A directive must begin its line, and ends with it. */
function directiveLines(tree: Tree): Mark[] {
  const marks: Mark[] = [];
  let isInDirective = false;
  tree.tokens.forEach(({ text, start }, index) => {
    const beginsLine = index === 0 || gapBefore(tree, index).includes('\n');
    if (isInDirective && beginsLine) marks.push({ at: start, text: 'end of directive' });
    if (text.startsWith('#') && !beginsLine) marks.push({ at: start, text: 'misplaced directive' });
    isInDirective = text.startsWith('#') || (isInDirective && !beginsLine);
  });
  return marks;
}

export const cSharp: Grammar = {
  name: 'c_sharp',
  reportsErrors: false,
  definitions: oneOf(`${TYPES} ${MEMBERS}`),
  verbatim: oneOf('string_literal raw_string_literal interpolated_string_expression character_literal'),
  marks: directiveLines,
  isDirective: ({ text }) => /ReSharper (disable|restore)|<auto-?generated/.test(text),
  rules: {
    ...forEach(LISTS, dropTrailingComma),
    ...forEach(`${TYPES} ${MEMBERS} field_declaration event_field_declaration`, sortModifiers),
    ...forEach('compilation_unit declaration_list', sortUsings),
    preproc_arg: (node) => {
      node.text = node.text?.trim();
    },
    parenthesized_expression: dropParentheses(new Set(), SLOTS),
  },
};
