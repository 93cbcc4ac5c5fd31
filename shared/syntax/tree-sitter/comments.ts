import type { Grammar } from './grammar.ts';
import { linesOf } from './lines.ts';
import { countBefore, type Token, type Tree } from './tree.ts';

/** What linters, scanners and coverage tools obey, whatever the language. */
const DIRECTIVE =
  /\b(?:nolint|nosec|nosonar|nosemgrep|noinspection|nopmd|lgtm ?\[|codeql ?\[|gitleaks:|pragma:|[lg]covr?_excl|winnow[:-])/i;
const NEXT_LINE = /next[-_ ]?line|-next\b/i;
/** The system reads a shebang from the first line, and interpreters an encoding from the first two. */
const HEADER = /^#!|^#.*coding[:=]/;

interface Directive {
  text: string;
  /** The positions that bound the code to which it may apply. */
  reach: number[];
}

export function directivesOf(tree: Tree, grammar: Grammar): Directive[] {
  const lines = linesOf(tree.source);
  const isDirective = (comment: Token): boolean =>
    DIRECTIVE.test(comment.text) || grammar.isDirective?.(comment, tree) === true;

  return tree.comments.flatMap((comment): Directive[] => {
    const line = lines.at(comment.start);
    if (line <= 2 && HEADER.test(comment.text)) {
      // A carriage return becomes part of the interpreter's name.
      const whole = tree.source.slice(lines.startOf(line), lines.startOf(line + 1));
      return [{ text: `${line} ${comment.text.startsWith('#!') ? whole : comment.text.trim()}`, reach: [] }];
    }
    if (!isDirective(comment)) return [];
    const lastLine = lines.at(comment.end - 1) + (NEXT_LINE.test(comment.text) ? 1 : 0);
    const text = comment.text.trim().replace(/^#\s*/, '#').replace(/\s+/g, ' ');
    return [{ text, reach: [lines.startOf(line), comment.start, lines.startOf(lastLine + 1)] }];
  });
}

/** The words of the comments with their places, however they are wrapped. */
export function proseOf(tree: Tree, placeOf: (position: number) => number): string {
  let prose = '';
  let lastHeading = '';
  for (const { text, start } of tree.comments) {
    const heading = `\n${placeOf(start)}${/^\/(\/\/(?!\/)|\*\*(?![*/])|[/*]!)/.test(text) ? ' doc' : ''}:`;
    const words = withoutMarkers(text).match(/\S+/g);
    if (!words) continue;
    prose += `${heading === lastHeading ? '' : heading} ${words.join(' ')}`;
    lastHeading = heading;
  }
  return prose;
}

function withoutMarkers(comment: string): string {
  if (!comment.startsWith('/*')) return comment.replace(/^(#+|\/\/+)/, '');
  return comment.slice(2, -2).replace(/^[ \t]*\*+/gm, '');
}

/** The runs of comments that have neither code nor a blank line between them. */
export function commentBlocks(tree: Tree): [Token, ...Token[]][] {
  const blocks: [Token, ...Token[]][] = [];
  for (const comment of tree.comments) {
    const block = blocks.at(-1);
    const last = block?.at(-1);
    if (last && /^[ \t\r]*(\n[ \t]*)?$/.test(tree.source.slice(last.end, comment.start))) block?.push(comment);
    else blocks.push([comment]);
  }
  return blocks;
}

export function hasCommentIn({ comments }: Tree, start: number, end: number): boolean {
  return countBefore(comments, end) > countBefore(comments, start);
}
