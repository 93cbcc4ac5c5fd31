// The grammar accepts line breaks and indentation that Python refuses, and gives them the tree of valid code.
import { gapBefore, type Mark, type Node, oneOf, type Tree } from './tree.ts';

const SUITES = oneOf('module block');
const CLAUSES = oneOf('elif_clause else_clause except_clause except_group_clause finally_clause');

export function faultsOfLayout(tree: Tree): Mark[] {
  const marks: Mark[] = [];
  const indentOf = ({ start }: Node): string | undefined => {
    let from = start;
    while (tree.source[from - 1] === ' ' || tree.source[from - 1] === '\t') from--;
    return from === 0 || /[\n\f\uFEFF]/.test(tree.source[from - 1] ?? '') ? tree.source.slice(from, start) : undefined;
  };

  const lineStarts = new Set<number>();
  for (const node of tree.nodes) {
    const isSuite = SUITES.has(node.type);
    const aligned =
      isSuite || node.type === 'decorated_definition'
        ? node.children.filter(({ type }) => type !== ';' && type !== 'line_continuation')
        : node.children.filter(({ type }) => CLAUSES.has(type));
    if (!aligned[0]) continue;
    const expected = node.type === 'module' ? '' : indentOf(isSuite ? aligned[0] : node);
    for (const child of aligned) {
      lineStarts.add(child.start);
      const indent = indentOf(child);
      const mayShareLine = isSuite && !/_definition$|^(if|for|while|try|with|match)_statement$/.test(child.type);
      if (indent === undefined ? !mayShareLine : indent !== expected) marks.push({ at: child.start, text: 'indent' });
    }
  }

  let depth = 0;
  tree.tokens.forEach((token, index) => {
    const isContinued = tree.tokens[index - 1]?.text === '\\';
    const isBroken = depth === 0 && index > 0 && gapBefore(tree, index).split('\n').length > (isContinued ? 2 : 1);
    if (isBroken && token.text && !lineStarts.has(token.start)) marks.push({ at: token.start, text: 'line break' });
    if (/^([([{]|string_start)$/.test(token.type)) depth++;
    else if (/^([)\]}]|string_end)$/.test(token.type)) depth--;
  });
  return marks;
}
