import type { Grammar } from './grammar.ts';
import { sortRuns } from './order.ts';
import { dedent, drop, dropParentheses, dropTrailingComma, forEach, spellEscapes } from './rewrites.ts';
import { become, childOf, isToken, type Mark, type Node, oneOf, type Tree } from './tree.ts';

const SLOTS = oneOf('return_statement variable_declarator argument_list parenthesized_expression');
/** The compiler decodes these even in a comment, which they can end. And it obeys `@deprecated`. */
const COMPILED = /\\u+00(?:0[ad]|2[af]).*|@deprecated\b/gis;

const dropSemicolons = (node: Node): void => drop(node, ';');

/** Annotations keep their order, which reflection can see. */
function sortModifiers(node: Node): void {
  const keywords = node.children.filter(isToken).sort((a, b) => (a.text < b.text ? -1 : 1));
  node.children = [...node.children.filter((child) => !isToken(child)), ...keywords];
}

function respellString(node: Node): void {
  const text = node.text ?? '';
  // A Unicode escape may stand for a quote or a backslash.
  if (/\\u+00(22|5c)/i.test(text)) return;
  if (!text.startsWith('"""')) become(node, { type: 'string', text: spellEscapes(text.slice(1, -1)), children: [] });
  else if (!/\t|\r(?!\n)|\n"""$/.test(text)) node.text = dedent(text.split(/\r?\n/).slice(1)).join('\n');
}

/** `a + "b" + "c"` is `a + "bc"`. */
function joinStrings(node: Node): void {
  const [left, operator, right] = node.children;
  if (!left || operator?.type !== '+' || right?.type !== 'string') return;
  const last = left.type === 'binary_expression' && left.children[1]?.type === '+' ? left.children[2] : left;
  if (last?.type !== 'string') return;
  last.text += right.text ?? '';
  become(node, left);
}

function respellEnum(node: Node): void {
  const members = childOf(node, 'enum_body_declarations');
  if (members?.children.length === 0) drop(node, 'enum_body_declarations');
  drop(node, ',');
}

function compiledComments({ comments }: Tree): Mark[] {
  return comments.flatMap(({ start, text }) => (text.match(COMPILED) ?? []).map((part) => ({ at: start, text: part })));
}

/** Formatters add and remove the tags that HTML makes optional, and break lines around the others. */
function plainJavadoc(text: string): string {
  return text
    .replace(/<\/?p ?\/?>|<\/(li|d[dt])>/gi, ' ')
    .replace(/<\/?(li|[oud]l|d[dt]|pre|h\d|br ?\/?|t[rdh]|table|blockquote)>/gi, ' $& ');
}

export const java: Grammar = {
  name: 'java',
  reportsErrors: false,
  definitions: oneOf(`class_declaration interface_declaration enum_declaration record_declaration method_declaration
    annotation_type_declaration constructor_declaration compact_constructor_declaration`),
  verbatim: oneOf('string_literal'),
  marks: compiledComments,
  isDirective: ({ text }) => /\$NON-NLS|CHECKSTYLE|^\/\/(DEPS|JAVA|SOURCES)\b/.test(text),
  plainProse: plainJavadoc,
  rules: {
    ...forEach('array_initializer element_value_array_initializer', dropTrailingComma),
    ...forEach('class_body interface_body annotation_type_body enum_body_declarations', dropSemicolons),
    ...forEach('decimal_integer_literal hex_integer_literal decimal_floating_point_literal', (node) => {
      node.text = node.text?.toLowerCase();
    }),
    program: (node, tree) => sortRuns(node, tree, ({ type }) => type === 'import_declaration'),
    modifiers: sortModifiers,
    enum_body: respellEnum,
    string_literal: respellString,
    binary_expression: joinStrings,
    parenthesized_expression: dropParentheses(new Set(), SLOTS),
  },
};
