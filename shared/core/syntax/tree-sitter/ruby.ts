import type { Grammar } from './grammar.ts';
import { dedent, drop, dropParentheses, dropTrailingComma, forEach } from './rewrites.ts';
import { become, childOf, gapBefore, type Mark, type Node, oneOf, type Tree, tokenAt } from './tree.ts';

const CONDITIONS = oneOf('if unless elsif while until');
const PLAIN_CONDITION = /^(identifier|constant|instance_variable|binary|unary|element_reference)$/;
const MAY_BEGIN_ARGUMENT = /^(?:[-+*&/%?:([]|<<|\.\.)/;
const INFIX = /^(binary|conditional|assignment|operator_assignment|pair|range|\w+_modifier)$/;
const DIRECTIVE =
  /\b(frozen[_-]string[_-]literal|warn[_-]indent|shareable[_-]constant[_-]value|typed|rubocop|standard|steep|nocov) ?:|^#(:| @rbs)/i;

/** What `a -1` means depends on whether `a` is a variable, which the grammar cannot know. It also reads past line ends. */
function meaningfulSpaces(tree: Tree): Mark[] {
  return tree.tokens.flatMap((token, index): Mark[] => {
    const gap = gapBefore(tree, index);
    const before = tree.tokens[index - 1];
    if (!gap || !before) return [];
    if (gap.includes('\n') && before.text !== '\\') {
      const isInfix =
        INFIX.test(token.parent?.type ?? '') && token.type === token.text && token.parent?.children[0] !== token;
      return isInfix || token.type === ',' ? [{ at: token.start, text: `line break ${token.text}` }] : [];
    }
    const mayBeCall = /^(identifier|constant|super|yield|defined\?|not)$/.test(before.type);
    const clings = /^[([]/.test(token.text) || /\S/.test(tree.source[token.end] ?? '');
    return mayBeCall && clings && token.type === token.text && MAY_BEGIN_ARGUMENT.test(token.text)
      ? [{ at: token.start, text: `space ${token.text}` }]
      : [];
  });
}

/** Only where there is nothing to escape or interpolate. */
function respellString(node: Node): void {
  const plain = /^(?:'([^\\]*)'|"((?:[^\\#]|#(?![{$@]))*)")$/.exec(node.text ?? '');
  if (plain) become(node, tokenAt(node, 'plain string', plain[1] ?? plain[2]));
}

/** `:a => b` is `a: b`. */
function respellPair({ children }: Node): void {
  const [key, arrow] = children;
  if (key?.type !== 'simple_symbol' || arrow?.type !== '=>' || !/^:[a-z_]\w*$/i.test(key.text ?? '')) return;
  become(key, tokenAt(key, 'hash_key_symbol', key.text?.slice(1)));
  become(arrow, tokenAt(arrow, ':'));
}

/** `<<~` removes the margin that the lines share. */
function dedentHeredocs({ tokens }: Tree): void {
  const openings = tokens.filter(({ type }) => type === 'heredoc_beginning');
  const bodies = tokens.filter(({ type }) => type === 'heredoc_body');
  if (openings.length !== bodies.length) return;
  bodies.forEach((body, index) => {
    const lines = body.text.split('\n');
    const end = lines.pop()?.trimStart();
    const isSubtle = (line: string): boolean =>
      /^ *[\t\r]|^ +$|\\\r?$/.test(line) || !/^[^{]*(\{[^{}'"]*\}[^{]*)*$/.test(line);
    if (openings[index]?.text.startsWith('<<~') && !lines.some(isSubtle))
      body.text = [...dedent(lines), end].join('\n');
  });
}

export const ruby: Grammar = {
  name: 'ruby',
  reportsErrors: false,
  definitions: oneOf('method singleton_method class singleton_class module'),
  verbatim: oneOf('string subshell regex delimited_symbol heredoc_body bare_string bare_symbol'),
  marks: meaningfulSpaces,
  prepare: dedentHeredocs,
  isDirective: ({ text }) => DIRECTIVE.test(text),
  rules: {
    ...forEach('array hash', dropTrailingComma),
    ...forEach('program body_statement block_body else begin method class module', (node) => drop(node, ';')),
    ...forEach('then', (node) => drop(node, ';', 'then')),
    argument_list: (node) => childOf(node, '(') && !childOf(node, 'block_argument') && dropTrailingComma(node),
    string: respellString,
    pair: respellPair,
    parenthesized_statements: dropParentheses(new Set(), CONDITIONS, ({ type }) => !PLAIN_CONDITION.test(type)),
  },
};
