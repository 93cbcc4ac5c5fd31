export interface Row {
  text: string;
  /** On its own side of the diff. */
  line: number;
  /** The line before it on that side; empty if the hunk does not show it. */
  above: string;
}

export interface Token {
  text: string;
  row: Row;
  column: number;
  /** The column at which its string opens, or -1 outside strings. */
  stringAt: number;
}

const TOKEN = /[\p{L}\p{N}_$]+|\s+|./gsu;
/** A quote that never closes runs to the end of the line. Regular expressions count as strings. */
const STRING = /(["'`])(?:\\.|(?!\1)[^\\])*\1?|(?<![\w/*])\/(?![/*\s])(?:\\.|[^\\/])+\//g;
const OPERATOR = /^[-+*/%&|^<>=!?:.]$/;
const CONTINUES_AFTER = /^[([{,=&|?]$/;
const CONTINUES_BEFORE = /^[)\]}.?:]$/;
const CLOSER = /^[)\]}]$/;

export const isWord = (text: string): boolean => /^[\p{L}\p{N}_$]/u.test(text);
const isSpace = (text: string): boolean => text.trim() === '';

/** @param isLoose Whether spacing outside strings is known to mean nothing here. If not, all of it is kept. */
export function tokenize(rows: Row[], isLoose: boolean): Token[] {
  const tokens: Token[] = [];
  let previous: Row | undefined;
  for (const row of rows) {
    const all = tokenizeRow(row);
    const own = isLoose && !isDirective(row) ? all.filter(carriesMeaning) : all;
    if (isLoose && own.length === 0) continue;
    if (previous) {
      const [last, next] = [tokens.at(-1)?.text ?? '', own[0]?.text ?? ''];
      const isWrap = isLoose && !endsAtBreak(previous) && (CONTINUES_AFTER.test(last) || CONTINUES_BEFORE.test(next));
      if (!isWrap) tokens.push({ text: '\n', row: previous, column: previous.text.length, stringAt: -1 });
      else if (last === ',' && CLOSER.test(next)) tokens.pop();
    }
    for (const token of own) tokens.push(token);
    previous = row;
  }
  return tokens;
}

const isDirective = ({ text }: Row): boolean => /^\s*#/.test(text);
/**
 * Whether the line break after a row matters. A comment or directive would swallow the next line if it were joined on,
 * and a keyword such as `return` would gain an operand.
 */
const endsAtBreak = ({ text }: Row): boolean => /\/\/|#|\b(?:return|yield|break|continue)\s*$/.test(text);

export function tokenizeRow(row: Row): Token[] {
  const strings: RegExpExecArray[] = [];
  for (let found = STRING.exec(row.text); found; found = STRING.exec(row.text)) strings.push(found);
  let [column, next] = [0, 0];
  return (row.text.match(TOKEN) ?? []).map((text) => {
    let open = strings[next];
    while (open && open.index + open[0].length <= column) open = strings[++next];
    const token = { text, row, column, stringAt: open && open.index < column ? open.index : -1 };
    column += text.length;
    return token;
  });
}

/** False for a space that can be ignored. One in a string cannot, nor one between operators, as in `a - -b`. */
function carriesMeaning({ text, stringAt }: Token, index: number, all: Token[]): boolean {
  if (stringAt >= 0 || !isSpace(text)) return true;
  return OPERATOR.test(all[index - 1]?.text ?? '') && OPERATOR.test(all[index + 1]?.text ?? '');
}

/** Words are told apart from numbers only; each sign is a kind of its own. */
export function kindOf(token: Token | undefined): string {
  if (!token) return '\n';
  if (isWord(token.text)) return /^\d/.test(token.text) ? '0' : 'a';
  return token.text !== '\n' && isSpace(token.text) ? ' ' : token.text;
}

/** The source that a run of tokens spans, with one space wherever spacing was ignored. */
export function spell(tokens: Token[]): string {
  let text = '';
  let last: Token | undefined;
  for (const token of tokens) {
    const touches = last?.row === token.row && last.column + last.text.length === token.column;
    text += !last || touches || last.text === '\n' ? token.text : ` ${token.text}`;
    last = token;
  }
  return text;
}
