import type { Grammar } from './grammar.ts';
import { faultsOfLayout } from './python-layout.ts';
import { joinStrings, reindentDocstring, respellString } from './python-strings.ts';
import {
  countOf,
  drop,
  dropCommaAfterSeveral,
  dropParentheses,
  dropTrailingComma,
  forEach,
  respellNumber,
} from './rewrites.ts';
import { become, childOf, type Node, oneOf, type Tree } from './tree.ts';

const ATOMS = oneOf(`identifier integer float true false none string bytes unicode f-string call attribute subscript
  list dictionary set tuple list_comprehension dictionary_comprehension set_comprehension generator_expression`);
const SLOTS = oneOf(`expression_statement assignment augmented_assignment return_statement assert_statement
  if_statement elif_clause while_statement for_statement argument_list keyword_argument default_parameter
  typed_default_parameter pair list set tuple expression_list subscript parenthesized_expression type`);
const TAKES_BARE_TUPLE = oneOf('assignment augmented_assignment return_statement for_statement yield delete_statement');
const DIRECTIVE =
  /#\s*(type:|noqa|(pylint|pyright|mypy|ruff|flake8|pytype|isort|fmt|yapf|cython|distutils|ty):|pyre-|\/\/\/ )/i;

function needsParentheses({ type }: Node, parentheses: Node): boolean {
  const { parent } = parentheses;
  if (parent?.type === 'subscript' && parent.children[0] === parentheses) return !ATOMS.has(type);
  if (type === 'yield') return !/^(expression_statement|assignment)$/.test(parent?.type ?? '');
  if (type === 'named_expression') return !/^(if_statement|elif_clause|while_statement)$/.test(parent?.type ?? '');
  // `with (a, b):` has two items, and `with ((a, b)):` has one.
  return type === 'list_splat' || type === 'as_pattern' || (type === 'tuple' && parent?.type === 'with_item');
}

function respellTuple(node: Node): void {
  const parent = node.parent?.type ?? '';
  const isTarget = node.type.includes('pattern');
  const mayBeBare = TAKES_BARE_TUPLE.has(parent) || (isTarget && parent === 'for_in_clause');
  if (countOf(node, ',') === 0) {
    // The grammar takes the target `(a)` for a tuple.
    const inner = node.children.length === 3 && node.children[1];
    if (inner && mayBeBare && !(node.parent && childOf(node.parent, 'type'))) become(node, inner);
    return;
  }
  dropCommaAfterSeveral(node);
  if (!mayBeBare || childOf(node, 'named_expression') || (node.parent && childOf(node.parent, 'from'))) return;
  drop(node, '(', ')');
  node.type = isTarget ? 'pattern_list' : 'expression_list';
}

/** Bare, a trailing comma would be an error. */
function respellBracketedList(node: Node): void {
  if (!childOf(node, '(') || childOf(node, 'wildcard_import')) return;
  dropTrailingComma(node);
  drop(node, '(', ')');
}

function respellSuite(node: Node): void {
  drop(node, ';');
  if (node.type === 'module' || node.parent?.type.endsWith('_definition')) reindentDocstring(node);
}

function dropEmptyBases(node: Node): void {
  if (childOf(node, 'argument_list')?.children.length === 2) drop(node, 'argument_list');
}

function dropContinuations({ nodes, tokens }: Tree): void {
  const holders = new Set(tokens.filter(isContinuation).map(({ parent }) => parent));
  for (const node of nodes) if (holders.has(node)) node.children = node.children.filter((c) => !isContinuation(c));
}

const isContinuation = ({ type, text, parent }: Node): boolean =>
  type === 'line_continuation' || (type === 'hidden' && text === '\\' && parent?.type !== 'string');

export const python: Grammar = {
  name: 'python',
  reportsErrors: true,
  // Defaults for type parameters, lazy imports, unpacking in comprehensions, and templates that write Python.
  unsupported:
    /\b(class|def|type) \w+\[[^:]{0,200}(:[^\n]{0,200})?=|\blazy (import|from) |[[({]\s{0,80}\*[^\n]{1,200}\sfor |\{%|\{\{ ?cookiecutter/,
  definitions: oneOf('function_definition class_definition'),
  decorators: oneOf('decorator'),
  verbatim: oneOf('string_content format_specifier'),
  prepare: dropContinuations,
  marks: faultsOfLayout,
  isDirective: ({ text }) => DIRECTIVE.test(text),
  rules: {
    ...forEach('module block', respellSuite),
    ...forEach('integer float', respellNumber),
    ...forEach(
      'argument_list parameters lambda_parameters list set dictionary list_pattern dict_pattern class_pattern',
      dropTrailingComma,
    ),
    ...forEach('subscript type_parameter', dropCommaAfterSeveral),
    ...forEach('tuple tuple_pattern expression_list pattern_list', respellTuple),
    ...forEach('import_from_statement future_import_statement with_clause', respellBracketedList),
    class_definition: dropEmptyBases,
    parenthesized_expression: dropParentheses(ATOMS, SLOTS, needsParentheses),
    string: respellString,
    concatenated_string: joinStrings,
  },
};
