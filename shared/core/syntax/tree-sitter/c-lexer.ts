import { type Node, startingIn, type Token } from './tree.ts';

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
/** What each kind can begin with, so that a token is tried against few patterns. */
const OPENINGS: Record<keyof typeof KINDS, RegExp> = {
  space: /[ \t\f\v]/,
  newline: /[\r\n]/,
  comment: /\//,
  raw: /[uULR]/,
  unclosed: /[/uULR]/,
  string: /[uUL"']/,
  number: /[.\d]/,
  name: /[\w$\\\x80]/,
  operator: /./s,
};
const PATTERNS = (Object.keys(KINDS) as (keyof typeof KINDS)[]).map((type) => ({
  type,
  pattern: new RegExp(KINDS[type], 'y'),
}));
/** By the first character. The last entry stands for all that are not ASCII. */
const CANDIDATES = Array.from({ length: 0x81 }, (_, code) =>
  PATTERNS.filter(({ type }) => OPENINGS[type].test(String.fromCharCode(code))),
);
const HEADER = { type: 'header', pattern: /<[^>\n]{0,500}>/y };
/** Compilers disagree on whether these continue a line, or end one. */
const DOUBTFUL_LINE_END = /\\[ \t]+\r?\n|\?\?\/\r?\n|\r(?!\n)/;

/** No rule rewrites C, and a large file has very many tokens. */
const NO_CHILDREN: Node[] = [];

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
    const kind = kindAt(source, start, source[start] === '<' && mayBeHeader(directive, tokens));
    if (!kind || kind.type === 'unclosed') return errorAt(source, start);
    const { type } = kind;
    end = kind.pattern.lastIndex;
    let text = source.slice(start, end);

    if (type === 'comment') comments.push({ type, text, start, end, children: NO_CHILDREN });
    if (type === 'newline') {
      if (directive !== undefined)
        tokens.push({ type: '\n', text: '\n', start, end, children: NO_CHILDREN, isSpaced: false });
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
    tokens.push({
      type: type === 'operator' ? text : type,
      text,
      start,
      end,
      children: NO_CHILDREN,
      isSpaced,
      directive,
    });
    beginsLine = isSpaced = false;
  }
  if (directive !== undefined) {
    tokens.push({
      type: '\n',
      text: '\n',
      start: source.length,
      end: source.length,
      children: NO_CHILDREN,
      isSpaced: false,
    });
  }
  return { source, tokens, comments };
}

function mayBeHeader(directive: string | undefined, tokens: CToken[]): boolean {
  return /^(include|import|embed)/.test(directive ?? '') || tokens.at(-2)?.text.startsWith('__has_include') === true;
}

/** The first kind that matches. Its pattern's `lastIndex` is where the token ends. */
function kindAt(source: string, start: number, triesHeader: boolean): { type: string; pattern: RegExp } | undefined {
  const candidates = CANDIDATES[Math.min(source.charCodeAt(start), 0x80)] ?? [];
  for (const kind of triesHeader ? [HEADER, ...candidates] : candidates) {
    kind.pattern.lastIndex = start;
    if (kind.pattern.test(source)) return kind;
  }
  return undefined;
}
