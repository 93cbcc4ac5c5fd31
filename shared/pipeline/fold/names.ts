// Finds the key, assignment target, callee or operand that a literal or an operator belongs to, in any language.
import { isWord, type Token } from './tokens.ts';

/** One token of a line. */
export interface Place {
  tokens: Token[];
  index: number;
  /** The lines above, as far as they are known. */
  above(): string[];
}

const LITERAL = /^(?:true|false|null|nil|none|undefined|nullptr)$|^\d/i;
const OPERATOR = /^(?:[-+*/%&|^~<>=!?]|await|not|and|or)$/;
/** Words that stand beside a value and say nothing of what it is for. */
const NAMELESS = /^(?:return|yield|if|elif|else|while|case|default|await|not|and|or|new|try|do)$/;
const PARENT_KEY = /^[\s-]*["']?([\w./-]+)["']?\s*:\s*[{[]?\s*$|^\s*<([\w.:-]+)>\s*$/;
const SECTION = /^\[.+\]\s*$/;

export const isLiteralWord = (text: string): boolean => LITERAL.test(text);

export function isOperator(tokens: Token[], index: number): boolean {
  const { text, stringAt, column, row } = tokens[index] as Token;
  const isArrow = /[=-]>/.test(row.text.slice(Math.max(0, column - 1), column + 2));
  return stringAt < 0 && OPERATOR.test(text) && !isArrow;
}

/** YAML may put the dash of an item in line with its key. */
const indentOf = (line: string): number => /^\s*(?:- )?/.exec(line)?.[0].length ?? 0;
const isName = (text: string): boolean => isWord(text) && !LITERAL.test(text) && !NAMELESS.test(text);
const namesIn = (tokens: Token[]): string[] => tokens.map(({ text }) => text).filter(isName);
const signAt = (tokens: Token[], index: number): string => {
  const token = tokens[index];
  return token && token.stringAt < 0 ? token.text : '';
};

/** The names of its operands. A prefix operator, such as `!` or `await`, has only the one after it. */
export function namesOfOperator(place: Place): string[] | undefined {
  const { tokens, index } = place;
  let first = index;
  while (first > 0 && isOperator(tokens, first - 1)) first--;
  const isPrefix = /^(?:[!~]|await|not)$/.test(signAt(tokens, index)) && isWord(signAt(tokens, index + 1));
  const names = [...(isPrefix ? [] : chainBefore(tokens, first)), ...chainAfter(tokens, index)];
  return names.length > 0 ? names : namesOfLiteral(place);
}

/** @returns Undefined if it stands in a block whose opening line is not known. */
export function namesOfLiteral(place: Place): string[] | undefined {
  const { tokens, index } = place;
  const { stringAt, column, row } = tokens[index] as Token;
  const start = stringAt < 0 ? index : tokens.findIndex((token) => token.column === stringAt);
  // A string may hold keys of its own, as in "sslmode=require".
  const inner = stringAt < 0 ? null : /(?<!\w)(\w+)\\?["']?\s*[:=][\s\\"']*$/.exec(row.text.slice(stringAt, column));
  const compared = /^[<>=!]$/.test(signAt(tokens, index + 1)) ? chainAfter(tokens, index + 1) : [];
  const own = [...namesBefore(tokens, start), ...compared];
  const outer = own.length > 0 ? parentOfKey(place, own) : namesOfBlock(place);
  return outer && [...outer, ...own, inner?.[1] ?? ''];
}

/** A line that begins with a closing bracket still belongs to the line that opened it. */
function blockIndentOf({ tokens }: Place): number {
  return indentOf(tokens[0]?.row.text ?? '') + Number(/^[)\]}]$/.test(signAt(tokens, 0)));
}

function openingLineOf(place: Place): string | undefined {
  const indent = blockIndentOf(place);
  return place.above().findLast((line) => line.trim() !== '' && indentOf(line) < indent);
}

/** For a value with no name on its line: those of the line that opens its block, and a key on the line above. */
function namesOfBlock(place: Place): string[] | undefined {
  if (blockIndentOf(place) === 0) return [];
  const [, key = ''] = /^\s*["']([\w.-]+)["'],\s*$/.exec(place.above().at(-1) ?? '') ?? [];
  const names = (openingLineOf(place)?.match(/[\p{L}\p{N}_$]+/gu) ?? []).filter(isName);
  return names.length > 0 ? [...names, key] : undefined;
}

/**
 * A key such as `enabled` or `value` says little alone. This finds the key or section above it, or the `name` beside
 * it.
 */
function parentOfKey(place: Place, own: string[]): string[] {
  const above = place.above();
  if (own.join() === 'value') return [above.at(-1)?.trim() ?? ''];
  const [, key, element] = PARENT_KEY.exec(openingLineOf(place) ?? '') ?? [];
  return [key ?? element ?? above.findLast((line) => SECTION.test(line)) ?? ''];
}

/** The names in the same item of a list or, for a bare argument, the callee and the keys that it is given. */
function namesBefore(tokens: Token[], start: number): string[] {
  const from = openingOf(tokens, start, /^[,;]$/);
  const item = namesIn(tokens.slice(from + 1, start));
  if (item.length > 0 || from < 0) return item;
  const opener = openingOf(tokens, start);
  const keys = keysIn(tokens.slice(opener + 1, start));
  if (opener < 0) return keys;
  const callee = chainBefore(tokens, opener);
  return [...(callee.length > 0 ? callee : namesBefore(tokens, opener)), ...keys];
}

/** Strings that could be names, as in `set('verify', true)`. */
function keysIn(tokens: Token[]): string[] {
  const sentences = new Set(tokens.filter(({ text }) => text.trim() === '').map(({ stringAt }) => stringAt));
  return namesIn(tokens.filter(({ stringAt }) => stringAt >= 0 && !sentences.has(stringAt)));
}

/** The index of the bracket that is open at `end`, or of a nearer separator at the same depth, or -1. */
function openingOf(tokens: Token[], end: number, separator?: RegExp): number {
  let depth = 0;
  for (let at = end - 1; at >= 0; at--) {
    const sign = signAt(tokens, at);
    if (/^[)\]}]$/.test(sign)) depth++;
    else if (/^[([{]$/.test(sign) ? depth-- === 0 : depth === 0 && separator?.test(sign)) return at;
  }
  return -1;
}

/** The names of the `a.b('c').d` that ends before `end`. */
function chainBefore(tokens: Token[], end: number): string[] {
  const names: string[] = [];
  for (let at = end - 1; at >= 0; at--) {
    const sign = signAt(tokens, at);
    if (sign === ')' || sign === ']') {
      const opener = openingOf(tokens, at);
      const inside = tokens.slice(opener + 1, at);
      names.unshift(...namesIn(inside));
      at = opener;
    } else if (isWord(sign)) {
      const isMember = signAt(tokens, at - 1) === '.';
      if (isMember || isName(sign)) names.unshift(sign);
      if (!isMember) break;
    } else if (sign !== '.') break;
  }
  return names;
}

/** The names of the first `a.b['c']` after `start`. */
function chainAfter(tokens: Token[], start: number): string[] {
  let from = start + 1;
  while (from < tokens.length && (isOperator(tokens, from) || /^[($@]$/.test(signAt(tokens, from)))) from++;
  let to = from;
  const joins = (at: number): boolean => /^(?:[.[\]'"]|)$/.test(signAt(tokens, at)) || isWord(signAt(tokens, at));
  while (to < tokens.length && joins(to)) to++;
  return namesIn(tokens.slice(from, to));
}
