// Guesses, from the changed lines alone, at whether a file is worth parsing. A wrong guess can skip a proof or a
// syntax check, but can never make a real edit pass as formatting.
import type { LineEdit } from './edits.ts';

/** Letters that formatters add or drop: string prefixes, the `o` of an octal, Go's `var`, and Javadoc's paragraphs. */
const OPTIONAL_LETTERS = /\b(?:[urbf]{1,2}(?=["'])|0o|var\b)|<\/?p>/gi;
/** Words whose case formatters change: numbers, colours, escapes, and keywords in capitals. */
const CASELESS = /\b(?:\d\w*|[A-Z][A-Z\d]*\b)|(?:#|\\[xuU])[\da-fA-F]+/g;
const COMMENT = /^[ \t]*\*(?:[ \t/].*|$)|(?:^|[ \t;])(?:\/\/|#).*|\/\*.*?(?:\*\/|$)/gm;
const TOKEN = /"[^"\\\n]*"|'[^'\\\n]*'|(?:<\/?)?[A-Za-z_]\w*|\b[1-9]\d*\b/g;
const KEYWORDS = new Set(
  `abstract and as assert async await break case catch chan class const continue declare def default defer del delete do
  elif else enum except export extends false finally for from func function go if implements import in instanceof
  interface is lambda let map namespace new not null of or package pass raise range return select static struct super
  switch this throw true try type typeof var void while with yield False None True`.split(/\s+/),
);

/**
 * An arbitrary number for each letter and each digit but 0. Formatting may move these characters but does not add or
 * remove them, so their numbers add up to the same on both sides.
 */
const WEIGHTS = Int32Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /[A-Za-z1-9]/.test(character) ? Math.sin(code) * 2 ** 40 : 0;
});

function weigh(lines: string[], ignored: RegExp): number {
  const text = lines
    .join('\n')
    .replace(ignored, '')
    .replace(CASELESS, (word) => word.toLowerCase());
  let sum = 0;
  for (let index = 0; index < text.length; index++) sum = (sum + (WEIGHTS[text.charCodeAt(index) & 127] as number)) | 0;
  return sum;
}

function keepsLetters(edits: LineEdit[], ignored: RegExp): boolean {
  return (
    edits.reduce((sum, { added, removed }) => (sum + weigh(added, ignored) - weigh(removed, ignored)) | 0, 0) === 0
  );
}

export function mayBeFormatting(edits: LineEdit[]): boolean {
  return keepsLetters(edits, OPTIONAL_LETTERS);
}

export function mayBeComments(edits: LineEdit[]): boolean {
  return keepsLetters(edits, COMMENT);
}

/** False when only names, numbers and the insides of strings change. */
export function mayBreakSyntax(edits: LineEdit[]): boolean {
  return edits.some(({ removed, added }) => removed.length !== added.length || shapeOf(removed) !== shapeOf(added));
}

function shapeOf(lines: string[]): string {
  return lines.join('\n').replace(TOKEN, (token) => {
    const first = token.charAt(0);
    if (first === '"' || first === "'") return first + first;
    if (first === '<' || KEYWORDS.has(token)) return token;
    return first <= '9' ? '1' : 'a';
  });
}

function depthOf(lines: string[]): number {
  const text = lines.join('');
  return text.replace(/[^([{]+/g, '').length - text.replace(/[^)\]}]+/g, '').length;
}

/** Files for which this holds are checked first, since a lost bracket is the commonest syntax error. */
export function mayUnbalanceBrackets(edits: LineEdit[]): boolean {
  return edits.reduce((sum, { added, removed }) => sum + depthOf(added) - depthOf(removed), 0) !== 0;
}

const ONE_LINE_STRING = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g;
/** What opens or closes a string or comment that may span lines. */
const LONG_DELIMITER = /`|"""|'''|\/\*|\*\/|\$\{|\\\r?$/;
/** What may begin a comment, a regular expression, an unclosed string or the text of a JSX element. */
const MAY_LEAVE_CODE = /[/#"']|(?<![\s=-])>/;

/**
 * For edits after which a file no longer parses: whether an unbalanced bracket is certainly the cause, and not syntax
 * that is newer than the parser. In doubt, the answer is no.
 *
 * A run of lines may lie inside a long string or comment, where brackets mean nothing, and its own lines do not show
 * that. But one run at least lies in code, so it is enough that all of them open too many brackets, or all too few.
 */
export function unbalancesBrackets(edits: LineEdit[]): boolean {
  const tilts = edits.filter((edit) => mayBreakSyntax([edit])).map(tiltOf);
  return tilts.length > 0 && (tilts.every((tilt) => tilt > 0) || tilts.every((tilt) => tilt < 0));
}

/** How many more brackets a run leaves open than it did, or 0 if its lines alone do not tell. */
function tiltOf({ added, removed }: LineEdit): number {
  const codeOf = (line: string): string => line.replace(ONE_LINE_STRING, '');
  const isUnclear = (line: string): boolean => {
    const code = codeOf(line);
    const leaves = code.search(MAY_LEAVE_CODE);
    return LONG_DELIMITER.test(line) || (leaves >= 0 && /[()[\]{}]/.test(code.slice(leaves)));
  };
  return [...added, ...removed].some(isUnclear) ? 0 : depthOf(added.map(codeOf)) - depthOf(removed.map(codeOf));
}
