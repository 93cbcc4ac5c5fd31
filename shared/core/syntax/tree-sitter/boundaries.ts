import type { Syntax } from '../common/language.ts';
import type { Grammar } from './grammar.ts';
import { linesOf } from './lines.ts';
import { countBefore, type Node, type Tree } from './tree.ts';

export function boundariesOf(tree: Tree, { definitions, decorators }: Grammar): Syntax['boundaries'] {
  const lines = linesOf(tree.source);

  function firstLine(definition: Node): number {
    const siblings = definition.parent?.children ?? [];
    let index = countBefore(siblings, definition.start);
    while (decorators?.has(siblings[index - 1]?.type ?? '')) index--;
    const { start } = siblings[index] ?? definition;
    const codeBefore = tree.tokens[countBefore(tree.tokens, start) - 1];
    const lastCodeLine = codeBefore ? lines.at(codeBefore.end - 1) : 0;
    let line = lines.at(start);
    for (let above = countBefore(tree.comments, start) - 1; ; above--) {
      const comment = tree.comments[above];
      if (!comment || lines.at(comment.end - 1) < line - 1 || lines.at(comment.start) <= lastCodeLine) return line;
      line = lines.at(comment.start);
    }
  }

  const boundaries: Syntax['boundaries'] = [];
  const enclosing: Node[] = [];
  for (const node of tree.nodes) {
    // A keyword can have the same type as the definition that it begins.
    if (!definitions.has(node.type) || node.children.length === 0) continue;
    while ((enclosing.at(-1)?.end ?? Infinity) <= node.start) enclosing.pop();
    const line = firstLine(node);
    if (line > (boundaries.at(-1)?.line ?? 0)) boundaries.push({ line, depth: enclosing.length });
    enclosing.push(node);
  }
  return boundaries;
}
