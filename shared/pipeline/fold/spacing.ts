// Where spacing may be ignored: in a free-form language, outside strings that span lines and comments whose layout
// carries meaning.
import { findLaidOut } from '../../core/syntax/common/comment-layout.ts';

const FREE_FORM = /\.(?:[cm]?[jt]s|go|java|kts?|rs|cs|c|cc|cpp|cxx|h|hpp|json)$/;
const MAX_SCANNED_CHARS = 1_000_000;

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'gs');
const COMMENT = /\/\/[^\n]*|\/\*.*?(?:\*\/|$)/;
const ONE_LINE_STRING = /"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){0,1000}'/;
const REGULAR_EXPRESSION = /(?<=[(,=:] ?)\/(?:\\.|[^\\/\n]){1,200}\//;

const SCRIPT = anyOf(COMMENT, REGULAR_EXPRESSION, /`(?:\\.|[^`\\])*`?/, ONE_LINE_STRING);
const GO = anyOf(COMMENT, /`[^`]*`?/, ONE_LINE_STRING);
const RUST = anyOf(COMMENT, /'\\?"'|r(#+)".*?(?:"\1|$)|"(?:\\.|[^"\\])*"?/);
const C_FAMILY = anyOf(COMMENT, /""".*?(?:"""|$)|R"(\w*)\(.*?(?:\)\1"|$)|@\$?"(?:""|[^"])*"?/, ONE_LINE_STRING);

/** Whether spacing means nothing on these lines of the head, both included. */
export type Looseness = (firstLine: number, lastLine: number) => boolean;

export const isFreeForm = (path: string): boolean => FREE_FORM.test(path);

/** @param head The whole file. Without it, any line might lie in a string. */
export function loosenessOf(path: string, head: string | undefined): Looseness {
  if (head === undefined || head.length > MAX_SCANNED_CHARS || !isFreeForm(path)) return () => false;
  const mayHoldJsx = path.endsWith('js') && /<\/\w*>/.test(head);
  if (mayHoldJsx) return () => false;
  const quoted = quotedLines(head, lexerFor(path));
  return (firstLine, lastLine) => {
    for (let at = firstLine; at <= lastLine; at++) if (quoted.has(at)) return false;
    return true;
  };
}

function lexerFor(path: string): RegExp {
  if (path.endsWith('.go')) return GO;
  if (path.endsWith('.rs')) return RUST;
  return /\.[cm]?[jt]s$/.test(path) ? SCRIPT : C_FAMILY;
}

/** Gives the line of each offset. They must be asked for in order. */
function lineCounter(text: string): (offset: number) => number {
  let [line, lineEnd] = [1, text.indexOf('\n')];
  return (offset) => {
    for (; lineEnd !== -1 && lineEnd < offset; line++) lineEnd = text.indexOf('\n', lineEnd + 1);
    return line;
  };
}

function quotedLines(text: string, lexer: RegExp): Set<number> {
  const quoted = new Set<number>();
  const comments: Array<{ start: number; end: number }> = [];
  const lineAt = lineCounter(text);
  let outerStart: number | undefined;
  for (const { 0: match, index } of text.matchAll(lexer)) {
    if (/^\/[/*]/.test(match)) comments.push({ start: index, end: index + match.length });
    const isTemplate = match[0] === '`';
    if (match[0] === '/' || !(isTemplate || match.includes('\n'))) continue;
    const [first, last] = [outerStart ?? lineAt(index), lineAt(index + match.length)];
    for (let inside = first; first < last && inside <= last; inside++) quoted.add(inside);
    // A template that seems to end inside `${` has met a nested one.
    if (isTemplate) outerStart = match.lastIndexOf('${') > match.lastIndexOf('}') ? last : undefined;
  }
  const commentLineAt = lineCounter(text);
  for (const { start, end } of findLaidOut(text, comments)) {
    for (let line = commentLineAt(start), last = commentLineAt(end); line <= last; line++) quoted.add(line);
  }
  return quoted;
}
