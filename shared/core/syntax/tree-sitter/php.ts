import type { Grammar } from './grammar.ts';
import { sortRuns } from './order.ts';
import { drop, dropParentheses, dropTrailingComma, forEach, inTurn } from './rewrites.ts';
import { become, childOf, type Mark, type Node, oneOf, type Tree, tokenAt } from './tree.ts';

const LISTS = 'arguments formal_parameters match_block anonymous_function_use_clause attribute_group';

/** All that lies outside the PHP tags is output, and the grammar skips its whitespace. */
function inlineText({ source, tokens }: Tree): Mark[] {
  const marks: Mark[] = [];
  let from: number | undefined = 0;
  for (const { type, text, start } of tokens) {
    if (text.toLowerCase() === '__halt_compiler') return [{ at: 0, text: source }];
    if (type === 'php_end_tag') from = start;
    if (type !== 'php_tag' || from === undefined) continue;
    const isRunOn = text !== '<?=' && /\S/.test(source[start + text.length] ?? '');
    marks.push({ at: from, text: source.slice(from, start) + (isRunOn ? text : '') });
    from = undefined;
  }
  return from === undefined ? marks : [...marks, { at: from, text: source.slice(from) }];
}

/** Frameworks read a doc comment's tags at run time. Spacing counts only within their strings. */
function annotations({ comments }: Tree): Mark[] {
  return comments.flatMap(({ text, start }) => {
    const tags = text.startsWith('/**') && /@.*/s.exec(text.slice(0, -2))?.[0];
    const words = tags ? tags.replace(/^[ \t]*\*/gm, '').match(/"[^"]*"|[^\s"]+|"/g) : undefined;
    return words ? [{ at: start, text: words.join(' ') }] : [];
  });
}

function lowerKeywords({ tokens }: Tree): void {
  for (const token of tokens) {
    const lower = token.text.toLowerCase();
    if (/^(boolean|null)$/.test(token.type) || (lower === token.type && !/^(name|text)$/.test(lower)))
      token.text = lower;
  }
}

/** Only where there is nothing to escape or interpolate. */
function respellString(node: Node): void {
  const plain = /^(?:'([^\\]*)'|"([^\\$]*)")$/.exec(node.text ?? '');
  if (plain) become(node, tokenAt(node, 'plain string', plain[1] ?? plain[2]));
}

/** `new A()` is `new A`, unless a member of it is taken. */
function dropEmptyArguments(node: Node): void {
  const isWhole = /^(assignment_expression|return_statement|argument|parenthesized_expression|throw_expression)$/;
  if (childOf(node, 'arguments')?.children.length === 2 && isWhole.test(node.parent?.type ?? ''))
    drop(node, 'arguments');
}

export const php: Grammar = {
  name: 'php',
  reportsErrors: false,
  definitions: oneOf(`function_definition method_declaration class_declaration interface_declaration trait_declaration
    enum_declaration`),
  verbatim: oneOf(
    'string encapsed_string heredoc nowdoc shell_command_expression variable_name qualified_name namespace_name',
  ),
  marks: (tree) => [...inlineText(tree), ...annotations(tree)],
  prepare: lowerKeywords,
  isDirective: ({ text }) => /phpcs:|@(phpstan-ignore|psalm-suppress|codeCoverageIgnore)/.test(text),
  rules: {
    ...forEach(LISTS, dropTrailingComma),
    ...forEach('string encapsed_string', respellString),
    ...forEach('method_declaration property_declaration const_declaration class_declaration', (node, tree) =>
      sortRuns(node, tree, ({ type }) => /^(visibility|static|final|abstract|readonly)_modifier$/.test(type)),
    ),
    array_creation_expression: inTurn(dropTrailingComma, (node) => drop(node, 'array', '(', ')', '[', ']')),
    object_creation_expression: dropEmptyArguments,
    parenthesized_expression: dropParentheses(new Set(), oneOf('echo_statement')),
  },
};
