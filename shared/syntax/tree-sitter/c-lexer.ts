import { startingIn, type Token } from './tree.ts';

export interface CToken extends Token {
  /** Whether whitespace or a comment comes before it. */
  isSpaced: boolean;
  /** The name of the preprocessor directive that it is part of. */
  directive?: string;
}

const SUFFIX = String.raw`(?:_\w*|sv?\b)?`;
const KINDS = {
  space: String.raw`[ \t\f\v]+`,
  newline: String.raw`\r?\n`,
  comment: String.raw`\/\/[^\n]*|\/\*[^]*?\*\/`,
  raw: String.raw`(?:u8|[uUL])?R"(?<fence>[^\s()\\]{0,16})\([^]*?\)\k<fence>"${SUFFIX}`,
  unclosed: String.raw`\/\*|(?:u8|[uUL])?R"`,
  // An unclosed quote is allowed in `#error` and in skipped code, and takes the rest of its line.
  string: String.raw`(?:u8|[uUL])?(?:"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?)${SUFFIX}`,
  number: String.raw`\.?\d(?:[eEpP][-+]|'\w|[\w.])*`,
  name: String.raw`[\w$\\\x80-\uffff]+`,
  operator: String.raw`\?\?[=/'()!<>-]|<=>|<<=|>>=|->\*?|\.\.\.|\.\*|::|##|\+\+|--|<<|>>|&&|\|\||[-+*/%^&|<>=!]=|<%|%>|%:|<:(?!:)|:>|[^]`,
};
const TYPES = Object.keys(KINDS);
const TOKEN = new RegExp(
  Object.entries(KINDS)
    .map(([type, pattern]) => `(?<${type}>${pattern})`)
    .join('|'),
  'y',
);
const HEADER_NAME = /<[^>\n]{0,500}>/y;
/** Compilers disagree on whether these continue a line, or end one. */
const DOUBTFUL_LINE_END = /\\[ \t]+\r?\n|\?\?\/\r?\n|\r(?!\n)/;

export interface Lexed {
  /** With continued lines joined. Positions refer to this. */
  source: string;
  tokens: CToken[];
  comments: Token[];
}

/** Splits C or C++ into the preprocessor's tokens, which are all that a compiler sees. */
export function lexC(written: string): Lexed | { errorLine: number } {
  const errorAt = (text: string, at: number): { errorLine: number } => ({
    errorLine: text.slice(0, at).split('\n').length,
  });
  const doubt = written.search(DOUBTFUL_LINE_END);
  if (doubt >= 0) return errorAt(written, doubt);

  const joins: { start: number }[] = [];
  let removed = 0;
  const source = written.replace(/^\uFEFF|\\\r?\n/g, (join, index: number) => {
    joins.push({ start: index - removed });
    removed += join.length;
    return '';
  });

  const tokens: CToken[] = [];
  const comments: Token[] = [];
  let directive: string | undefined;
  let beginsLine = true;
  let isSpaced = false;
  for (let start = 0, end = 0; start < source.length; start = end) {
    const mayBeHeader =
      /^(include|import|embed)/.test(directive ?? '') || tokens.at(-2)?.text.startsWith('__has_include');
    HEADER_NAME.lastIndex = TOKEN.lastIndex = start;
    const match = (mayBeHeader && HEADER_NAME.exec(source)) || TOKEN.exec(source);
    const groups = match?.groups;
    const type = TYPES.find((kind) => groups?.[kind] !== undefined) ?? 'header';
    if (!match || type === 'unclosed') return errorAt(source, start);
    let [text] = match;
    end = start + text.length;

    if (type === 'comment') comments.push({ type, text, start, end, children: [] });
    if (type === 'newline') {
      if (directive !== undefined) tokens.push({ type: '\n', text: '\n', start, end, children: [], isSpaced: false });
      directive = undefined;
      beginsLine = true;
    }
    if (type === 'space' || type === 'comment' || type === 'newline') {
      isSpaced = true;
      continue;
    }

    if (directive === '') directive = text;
    if (beginsLine && (text === '#' || text === '%:')) directive = '';
    // A raw string keeps its backslashes and line breaks.
    if (type === 'raw') text += startingIn(joins, start + 1, end).map((join) => join.start - start);
    tokens.push({ type: type === 'operator' ? text : type, text, start, end, children: [], isSpaced, directive });
    beginsLine = isSpaced = false;
  }
  if (directive !== undefined) {
    tokens.push({ type: '\n', text: '\n', start: source.length, end: source.length, children: [], isSpaced: false });
  }
  return { source, tokens, comments };
}
