import { importsC, marksOfGo, STATEMENT_LISTS } from './go-layout.ts';
import type { Grammar } from './grammar.ts';
import { sortRuns } from './order.ts';
import { print } from './print.ts';
import { drop, dropParentheses, dropTrailingComma, forEach, inTurn, respellNumber } from './rewrites.ts';
import { become, childOf, type Node, oneOf, sourceOf, type Tree, tokenAt } from './tree.ts';

const SLOTS = oneOf('if_statement for_statement expression_switch_statement parenthesized_expression');

const dropSemicolons = (node: Node): void => drop(node, ';');

/** A group of variables or types is the same as one declaration for each. Not so constants, because of `iota`. */
function ungroup(node: Node): void {
  node.children = node.children.flatMap((child) => {
    if (child.type !== 'var_declaration' && child.type !== 'type_declaration') return [child];
    const specs = (childOf(child, 'var_spec_list') ?? child).children.filter(({ children }) => children.length > 0);
    return specs.length > 0 ? specs : [child];
  });
}

/** `var a = b` is `a := b`. With several names, `:=` might assign to one that exists. */
function shortenVariables({ children }: Node): void {
  for (const spec of children) {
    const [name, equals, value] = spec.children;
    if (spec.type !== 'var_spec' || !name || name.text === '_' || equals?.type !== '=' || !value) continue;
    const names = { ...name, type: 'expression_list', text: undefined, children: [name] };
    become(spec, { type: 'short_var_declaration', children: [names, tokenAt(equals, ':='), value] });
  }
}

function sortImports(node: Node, tree: Tree): void {
  node.children = (childOf(node, 'import_spec_list') ?? node).children.filter(({ type }) => type === 'import_spec');
  // Whether cgo takes the comment above for its preamble depends on the grouping.
  if (!node.children.some(importsC)) sortRuns(node, tree, () => true);
}

/** `[]T{T{}}` is `[]T{{}}`. */
function elideElementTypes({ children: [type, body] }: Node): void {
  const element = type && /^(slice|array|implicit_length_array|map)_type$/.test(type.type) && type.children.at(-1);
  if (!element || !body) return;
  const expected = print(element);
  for (const item of body.children) {
    const literal = (item.type === 'keyed_element' ? item.children.at(-1) : item)?.children[0];
    const [itsType, itsBody] = literal?.type === 'composite_literal' ? literal.children : [];
    if (literal && itsType && itsBody && print(itsType) === expected) become(literal, itsBody);
  }
}

function respellInteger(node: Node): void {
  node.text = node.text?.toLowerCase().replace(/^0o/, '0');
}

export const go: Grammar = {
  name: 'go',
  reportsErrors: true,
  // `new` of a value, generic methods, and a group of declarations that closes on the line of its last.
  unsupported: /\bnew\((?![\w.*[\]]+\))|\bnew\(\d|^func \(.{1,200}\) \w+\[|\b(var|const|type) ?\(.{1,200}\)/m,
  definitions: oneOf('function_declaration method_declaration type_declaration'),
  verbatim: oneOf('interpreted_string_literal raw_string_literal'),
  marks: marksOfGo,
  isDirective: ({ text }) =>
    /^\/[/*]([a-z0-9]+:[a-z0-9]|line |export |extern |sys(nb)?\s| ?\+\w| Code generated )/.test(text),
  // gofmt respells the bullets and headings of doc comments.
  plainProse: (text) => text.replace(/^[ \t]*[*+•] /, '- ').replace(/^ # /, ''),
  rules: {
    ...forEach(STATEMENT_LISTS, dropSemicolons),
    ...forEach('argument_list parameter_list literal_value type_arguments', dropTrailingComma),
    source_file: inTurn(dropSemicolons, ungroup),
    statement_list: inTurn(dropSemicolons, ungroup, shortenVariables),
    import_declaration: sortImports,
    composite_literal: elideElementTypes,
    int_literal: respellInteger,
    float_literal: respellNumber,
    // In a statement's header, a composite literal needs them.
    parenthesized_expression: dropParentheses(new Set(), SLOTS, (inner, _, tree) =>
      sourceOf(inner, tree).includes('{'),
    ),
  },
};
