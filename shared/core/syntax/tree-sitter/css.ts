// The grammar misreads much real CSS, so the proof rests on CSS's own tokens. Only boundaries come from a tree.
import type { Grammar } from './grammar.ts';
import { flatTree, oneOf, type Token, type Tree, tokenAt } from './tree.ts';

const NAME = String.raw`(?:[-\w\x80-\uffff]|\\(?:[\da-f]{1,6}(?:\r\n|[ \t\n])?|[^\n]))`;
const KINDS = {
  space: String.raw`[ \t\r\n\f]+`,
  comment: String.raw`\/\*[^]*?\*\/`,
  string: String.raw`"(?:[^"\\\n]|\\\r?[^])*"|'(?:[^'\\\n]|\\\r?[^])*'`,
  url: String.raw`url\((?!\s*["'])(?:[^)\\]|\\[^])*\)`,
  unclosed: String.raw`\/\*|["']|url\((?!\s*["'])`,
  range: String.raw`u\+[\da-f?]+(?:-[\da-f]+)?`,
  number: String.raw`[-+]?(?:\d*\.\d+|\d+)(?:e[-+]?\d+)?(?:%|${NAME}*)`,
  name: String.raw`[#@]?${NAME}+\(?`,
  punctuation: '[~|^$*]=|[^]',
};
const TYPES = Object.keys(KINDS);
const TOKEN = new RegExp(`(${Object.values(KINDS).join(')|(')})`, 'gi');

type Context = 'selector' | 'at-rule' | 'declaration' | 'custom property';

/** The tokens beside which a space means nothing. Elsewhere it may be a combinator, or make `+` an operator. */
const NEEDS_NO_SPACE: Record<Context, RegExp> = {
  selector: /^([,>+~]|[~|^$*]?=)$/,
  'at-rule': /^,$/,
  declaration: /^[,/*!]$/,
  'custom property': /^,$/,
};

function contextOf([first]: Token[], end: string | undefined): Context {
  if (first?.text.startsWith('--')) return 'custom property';
  if (first?.text.startsWith('@')) return 'at-rule';
  return end === '{' ? 'selector' : 'declaration';
}

function respell({ type, text }: Token, before: Token | undefined, context: Context): string {
  if (type === 'string' && !text.includes('\\')) return `"${text.slice(1, -1)}`;
  if (
    context === 'selector' &&
    before?.text.endsWith('=') &&
    before.type === before.text &&
    /^[a-z_][-\w]*$/i.test(text)
  )
    return `"${text}`;
  if (before?.text.endsWith('element(')) return text;
  if (context !== 'declaration') return text;
  if (/^#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.test(text)) return text.toLowerCase();
  // `1.0` stays apart from `1`, since some properties take only integers.
  if (type !== 'number' || text.length > 40) return text;
  return text
    .toLowerCase()
    .replace(/^([-+]?)\./, '$10.')
    .replace(/(\.\d+?)0+(?!\d)/, '$1')
    .replace(/\.0(?=[a-df-z%]|em)/, '');
}

/** One selector, declaration or at-rule, without the brace or semicolon that ends it. */
function respellClause(spaced: Token[], end: string | undefined): Token[] {
  const words = spaced.filter(({ type }) => type !== 'space');
  const context = contextOf(words, end);
  const isConditional = /^@(media|container)$/.test(words[0]?.text ?? '');
  const hasQuotedCharset = words[0]?.text === '@charset';
  const isLoose = (token: Token): boolean =>
    NEEDS_NO_SPACE[context].test(token.text) ||
    (token.text === ':' && (isConditional || (token === words[1] && context !== 'selector' && context !== 'at-rule')));

  const clause: Token[] = [];
  let last: Token | undefined;
  let isSpaced = false;
  for (const token of spaced) {
    if (token.type === 'space') {
      isSpaced = true;
      continue;
    }
    if (
      isSpaced &&
      last &&
      !isLoose(last) &&
      !isLoose(token) &&
      !/^([-\w]*\(|\[)$/.test(last.text) &&
      !/^[)\]]$/.test(token.text)
    ) {
      clause.push(tokenAt(token, ' '));
    }
    clause.push(hasQuotedCharset ? token : { ...token, type: 'word', text: respell(token, last, context) });
    last = token;
    isSpaced = false;
  }
  // `--a: ;` is a value of one space, and `--a:;` is not valid everywhere.
  if (last?.text === ':' && isSpaced) clause.push(tokenAt(last, ' '));
  return clause;
}

function lex(source: string): Tree | { errorLine: number } {
  const tokens: Token[] = [];
  const comments: Token[] = [];
  let clause: Token[] = [];
  const endClause = (end?: string): void => {
    for (const token of respellClause(clause, end)) tokens.push(token);
    clause = [];
  };
  for (const match of source.matchAll(TOKEN)) {
    const { 0: text, index: start } = match;
    const kind = TYPES.find((_, index) => match[index + 1] !== undefined);
    if (kind === 'unclosed') return { errorLine: source.slice(0, start).split('\n').length };
    const token: Token = {
      type: kind && kind !== 'punctuation' ? kind : text,
      text,
      start,
      end: start + text.length,
      children: [],
    };
    if (kind === 'comment') {
      comments.push(token);
    } else if (/^[{};]$/.test(text)) {
      endClause(text);
      if (text === '}' && tokens.at(-1)?.type === ';') tokens.pop();
      tokens.push(token);
    } else {
      clause.push(token);
    }
  }
  endClause();
  return flatTree(source, tokens, comments);
}

export const css: Grammar = {
  name: 'css',
  reportsErrors: false,
  definitions: oneOf('rule_set media_statement supports_statement keyframes_statement at_rule'),
  verbatim: new Set(),
  lex,
  isDirective: ({ text }) => /stylelint-|autoprefixer|purgecss|rtl:|sourceMappingURL|@noflip|webpackIgnore/.test(text),
  rules: {},
};
