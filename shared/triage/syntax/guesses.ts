// Cheap guesses at whether parsing is worth its time. A wrong one skips a proof or a check, and never grants anything.
import type { Edit } from './edits.ts';

/** Letters that formatters add or drop: string prefixes, the `o` of an octal, and Go's `var`. */
const OPTIONAL_LETTERS = /\b(?:[urbf]{1,2}(?=["'])|0o|var\b)/gi;
const COMMENT = /^\s*\*(?:[\s/].*|$)|(?:^|\s)(?:\/\/|#).*|\/\*.*?(?:\*\/|$)/g;
const TOKEN = /"[^"\\\n]*"|'[^'\\\n]*'|(?:<\/?)?[A-Za-z_]\w*|\b[1-9]\d*\b/g;
const KEYWORDS = new Set(
  `abstract and as assert async await break case catch chan class const continue declare def default defer del delete do
  elif else enum except export extends false finally for from func function go if implements import in instanceof
  interface is lambda let map namespace new not null of or package pass raise range return select static struct super
  switch this throw true try type typeof var void while with yield False None True`.split(/\s+/),
);

/** A sum over letters and the digits 1 to 9, which formatting may move about but does not change. */
function weigh(lines: string[], ignored: RegExp): number {
  let sum = 0;
  for (const line of lines) {
    const text = line.replace(ignored, '').toLowerCase();
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if ((code >= 97 && code <= 122) || (code >= 49 && code <= 57)) sum += Math.imul(code ** 4, 0x9e3779b1) >>> 8;
    }
  }
  return sum;
}

function keepsLetters(edits: Edit[], ignored: RegExp): boolean {
  return edits.reduce((sum, { added, removed }) => sum + weigh(added, ignored) - weigh(removed, ignored), 0) === 0;
}

export function mayBeFormatting(edits: Edit[]): boolean {
  return keepsLetters(edits, OPTIONAL_LETTERS);
}

export function mayBeComments(edits: Edit[]): boolean {
  return keepsLetters(edits, COMMENT);
}

/** False when only names, numbers and the insides of strings change. */
export function mayBreakSyntax(edits: Edit[]): boolean {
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

/** The likeliest way to break a parse. */
export function unbalancesBrackets(edits: Edit[]): boolean {
  const depthOf = (lines: string[]): number => {
    const text = lines.join('');
    return text.replace(/[^([{]+/g, '').length - text.replace(/[^)\]}]+/g, '').length;
  };
  return edits.reduce((sum, { added, removed }) => sum + depthOf(added) - depthOf(removed), 0) !== 0;
}
