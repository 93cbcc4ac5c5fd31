import type { Grammar } from './grammar.ts';
import { linesOf } from './lines.ts';
import { countBefore, gapBefore, type Token, type Tree } from './tree.ts';

/** What linters, scanners and coverage tools obey, whatever the language. */
const DIRECTIVE =
  /\b(?:nolint|nosec|nosonar|nosemgrep|noinspection|nopmd|lgtm ?\[|codeql ?\[|gitleaks:|pragma:|[lg]covr?_excl|winnow[:-])/i;
const NEXT_LINE = /next[-_ ]?line|-next\b/i;
/** The system reads a shebang from the first line, and interpreters an encoding from the first two. */
const HEADER = /^#!|^#.*coding[:=]/;

/** Some compilers end a line comment at these, and read on as code. */
const HIDDEN_LINE_END = /\r(?!\n|$)|[\x85\u2028\u2029]/;

interface Directive {
  comment: Token;
  text: string;
  /** The positions that bound the code to which it may apply. */
  reach: number[];
}

export function directivesOf(tree: Tree, grammar: Grammar): Directive[] {
  const lines = linesOf(tree.source);
  const isDirective = (comment: Token): boolean =>
    DIRECTIVE.test(comment.text) || grammar.isDirective?.(comment) === true;

  return tree.comments.flatMap((comment): Directive[] => {
    const line = lines.at(comment.start);
    if (line <= 2 && HEADER.test(comment.text)) {
      // A carriage return becomes part of the interpreter's name.
      const whole = tree.source.slice(lines.startOf(line), lines.startOf(line + 1));
      return [{ comment, text: `${line} ${comment.text.startsWith('#!') ? whole : comment.text.trim()}`, reach: [] }];
    }
    if (HIDDEN_LINE_END.test(comment.text)) return [{ comment, text: comment.text, reach: [comment.start] }];
    if (!isDirective(comment)) return [];
    const lastLine = lines.at(comment.end - 1) + (NEXT_LINE.test(comment.text) ? 1 : 0);
    const text = trimLines(comment.text).replace(/^#\s*/, '#');
    return [{ comment, text, reach: [lines.startOf(line), comment.start, lines.startOf(lastLine + 1)] }];
  });
}

/** The words of the comments with their places, however they are wrapped. */
export function proseOf(comments: Token[], { plainProse }: Grammar, placeOf: (position: number) => number): string {
  let prose = '';
  let lastHeading = '';
  for (const { text, start } of comments) {
    const heading = `\n${placeOf(start)}${/^\/(\/\/(?!\/)|\*\*(?![*/])|[/*]!)/.test(text) ? ' doc' : ''}:`;
    const body = withoutMarkers(text);
    const words = (plainProse?.(body) ?? body).match(/[\p{L}\p{N}_]+|\S/gu);
    if (!words) continue;
    prose += `${heading === lastHeading ? '' : heading} ${words.join(' ')}`;
    lastHeading = heading;
  }
  return prose;
}

export const trimLines = (text: string): string =>
  text
    .split('\n')
    .map((line) => line.trim())
    .join('\n');

function withoutMarkers(comment: string): string {
  if (!comment.startsWith('/*')) return comment.replace(/^(#+|\/\/+)/, '');
  return comment.slice(2, -2).replace(/^[ \t]*\*+/gm, '');
}

/** For each gap between tokens that holds a comment: all its text, and the token after it. */
export function commentRuns(tree: Tree): { start: number; text: string; next: string | undefined }[] {
  const gaps = new Set(tree.comments.map(({ start }) => countBefore(tree.tokens, start)));
  return [...gaps].map((index) => ({
    start: tree.tokens[index - 1]?.end ?? 0,
    text: gapBefore(tree, index),
    next: tree.tokens[index]?.text,
  }));
}
