import type { Syntax } from '../common/language.ts';
import { isNode, type Node } from './node.ts';

const DEFINITION = /^(?:Function|Class)(?:Declaration|Expression)$|Method$|^Arrow|^TS(?:Interface|Module)Declaration$/;
/** The fields through which a statement holds its definition, as in `export const a = wrap(() => {})`. */
const HOLDERS = ['declaration', 'declarations', 'init', 'expression', 'right', 'value', 'arguments', 'callee'];

export function findBoundaries(program: Node, comments: Node[], text: string): Syntax['boundaries'] {
  const commentStarts = new Map(
    comments
      .filter(({ start }) => text.slice(text.lastIndexOf('\n', start) + 1, start).trim() === '')
      .map(({ loc }) => [loc.end.line, loc.start.line]),
  );
  const boundaries: Syntax['boundaries'] = [];
  function visit(members: Node[], depth: number): void {
    for (const member of members) {
      const definition = definitionIn(member);
      if (!definition) continue;
      let { line } = member.loc.start;
      while (commentStarts.has(line - 1)) line = commentStarts.get(line - 1) as number;
      boundaries.push({ line, depth });
      const inner = definition.properties ?? (definition.body as Node | undefined)?.body;
      if (Array.isArray(inner)) visit(inner, depth + 1);
    }
  }
  visit(program.body as Node[], 0);
  return boundaries;
}

function definitionIn(node: Node): Node | undefined {
  if (DEFINITION.test(node.type)) return node;
  if (node.type === 'ObjectExpression') return (node.properties as Node[]).some(definitionIn) ? node : undefined;
  for (const field of HOLDERS) {
    const value = node[field];
    for (const child of Array.isArray(value) ? value : [value]) {
      const definition = isNode(child) && definitionIn(child);
      if (definition) return definition;
    }
  }
  return undefined;
}
