import { describeLayout } from '../common/comment-layout.ts';
import type { Syntax } from '../common/language.ts';
import { directivesOf, proseOf } from './comments.ts';
import type { Grammar } from './grammar.ts';
import { print } from './print.ts';
import { countBefore, type Token, type Tree } from './tree.ts';

/** Rewrites `tree` by the grammar's rules, and prints what is left, unless time runs out. */
export function formOf(
  tree: Tree,
  grammar: Grammar,
  isLate: () => boolean,
): Pick<Syntax, 'code' | 'comments'> | undefined {
  const marks = grammar.marks?.(tree) ?? [];
  const directives = directivesOf(tree, grammar);
  grammar.prepare?.(tree);
  const rules = new Map(Object.entries(grammar.rules));
  for (const node of tree.nodes.toReversed()) {
    const rule = rules.get(node.type);
    if (!rule) continue;
    if (isLate()) return undefined;
    rule(node, tree);
  }

  // A comment's place is the number of words before it, since formatters move comments past commas and brackets.
  const words: Token[] = [];
  const printed = print(tree.nodes[0], (token) => {
    if (token.type !== token.text || /\w/.test(token.text)) words.push(token);
  });
  words.sort((a, b) => a.start - b.start);
  const placeOf = (position: number): number => countBefore(words, position);

  const meaningful = [
    ...marks.map(({ at, text }) => [placeOf(at), text]),
    ...directives.map(({ text, reach }) => [...reach.map(placeOf), text]),
  ];
  const obeyed = new Set(directives.map(({ comment }) => comment));
  const prose = tree.comments.filter((comment) => !obeyed.has(comment));
  const comments = proseOf(prose, grammar, placeOf) + describeLayout(tree.source, tree.comments);
  return { code: printed + JSON.stringify(meaningful), comments };
}
