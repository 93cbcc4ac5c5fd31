// An edit's _owner_ is the key, callee or operand that its literal or operator belongs to. `true` to `false` means one
// thing for `verbose` and another for `rejectUnauthorized`, so such edits count as repeated only with the same owner.
import { isDocumentation } from '../../core/settings/path-kinds.ts';
import { isImport } from './imports.ts';
import { isLiteralWord, isOperator, namesOfLiteral, namesOfOperator, type Place } from './names.ts';
import type { TokenEdit } from './token-edits.ts';
import { type Token, tokenizeRow } from './tokens.ts';

/** Files in which a string needs no quotes. */
const SETTINGS = /\.(?:ya?ml|ini|cfg|conf|properties|env|xml)$|(?:^|\/)\.env\b/;
const HASH_IS_CODE = /\.(?:[cm]?[jt]sx?|c|cc|cpp|cxx|h|hh|hpp|m|mm|cs|rs|swift|s?css|less)$/;
const SLASHES_ARE_CODE = /\.(?:pyi?|lua|sh|bash|ya?ml)$/;
const BEFORE_SPECIFIER = /\b(?:from|import|require|require_relative)\s*\(?\s*$/;
const INCLUDE = /^\s*#\s*(?:include|import)\b/;

/**
 * @param above The lines of the base above the edit's own, as far as its hunk shows them.
 * @returns Empty if the edit alters no literal or operator. The path if it does and no name is in sight, so that it
 * matches no edit in another file.
 */
export function ownerOf(path: string, { before, after, origin }: TokenEdit, above: () => string[]): string {
  const [text, column] = [origin?.row.text ?? '', origin?.column ?? 0];
  if (namesModule(path, text) || isDocumentation(path)) return '';
  const lead = text.slice(0, column);
  const tail = text.startsWith(before, column) ? text.slice(column + before.length) : '';
  const [olds, news] = [valuesIn(path, lead, before, tail, above), valuesIn(path, lead, after, tail, above)];
  if (spelling(olds) === spelling(news)) return '';

  // The first and last values are enough: any between them share their names, or have names inside the edit itself.
  const names = [olds[0], olds.at(-1), news[0], news.at(-1)].flatMap((place) => {
    if (!place) return [];
    const isSign = isOperator(place.tokens, place.index);
    return [(isSign ? namesOfOperator(place) : namesOfLiteral(place))?.join(' ') ?? `\0${path}`];
  });
  return [...new Set(names)].join('\n');
}

const namesModule = (path: string, text: string): boolean =>
  INCLUDE.test(text) || isImport(path, text.split(' //', 1)[0] ?? '');
const spelling = (places: Place[]): string => places.map(({ tokens, index }) => tokens[index]?.text).join('\0');

/** The literals and operators in one side of an edit, apart from those in comments and imports. */
function valuesIn(path: string, lead: string, side: string, tail: string, above: () => string[]): Place[] {
  if (side === '') return [];
  const lines = (lead + side + tail).split('\n');
  return lines.flatMap((text, number) => {
    const linesAbove = (): string[] => [...above(), ...lines.slice(0, number)];
    if (namesModule(path, text) || continuesComment(text, linesAbove)) return [];
    const from = number === 0 ? lead.length : 0;
    const to = text.length - (number === lines.length - 1 ? tail.length : 0);
    const tokens = codeOf(path, text);
    const bareFrom = SETTINGS.test(path) ? (/^[^:=>]*[:=>]|^\s*- /.exec(text)?.[0].length ?? Infinity) : Infinity;
    const isValue = ({ text: own, column, stringAt }: Token, index: number): boolean => {
      if (column < from || column >= to) return false;
      if (stringAt >= 0) return own !== text[stringAt] && !BEFORE_SPECIFIER.test(text.slice(0, stringAt));
      return isLiteralWord(own) || isOperator(tokens, index) || (column >= bareFrom && /\w/.test(own));
    };
    return tokens.flatMap((token, index) => (isValue(token, index) ? [{ tokens, index, above: linesAbove }] : []));
  });
}

/** A line that begins with `*` may also continue a product. */
function continuesComment(text: string, above: () => string[]): boolean {
  return /^\s*\*(?:[\s/]|$)/.test(text) && /^\s*(?:\/?\*|$)/.test(above().at(-1) ?? '');
}

/** The tokens of a line, without its comments and the spaces outside its strings. */
function codeOf(path: string, text: string): Token[] {
  const code: Token[] = [];
  let resume = 0;
  for (const token of tokenizeRow({ text, line: 0, above: '' })) {
    const { column, stringAt } = token;
    if (column >= resume && stringAt < 0 && !/\S/.test(text[column - 1] ?? '')) {
      resume = column + commentLength(path, text.slice(column));
    }
    if (column >= resume && (stringAt >= 0 || token.text.trim() !== '')) code.push(token);
  }
  return code;
}

/** Of the comment with which the text begins, or 0. */
function commentLength(path: string, text: string): number {
  const isToLineEnd =
    (text.startsWith('//') && !SLASHES_ARE_CODE.test(path)) ||
    (/^#+(?:\s|$)/.test(text) && !HASH_IS_CODE.test(path)) ||
    (text.startsWith('--') && /\.(?:sql|lua|hs)$/.test(path));
  return isToLineEnd ? text.length : (/^(?:\/\*.*?(?:\*\/|$)|<!--.*?(?:-->|$))/s.exec(text)?.[0].length ?? 0);
}
