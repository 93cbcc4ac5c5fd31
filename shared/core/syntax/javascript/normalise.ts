import type { Node } from './node.ts';

/** Gives one node for the spellings that formatters choose between, and adds what matters but Babel leaves out. */
export function normalise(node: Node, text: string): Node {
  switch (node.type) {
    case 'ObjectProperty':
    case 'ObjectMethod':
    case 'ClassMethod':
    case 'TSPropertySignature':
    case 'TSMethodSignature':
      return node.computed ? node : { ...node, key: unquoted(node.key as Node) };
    case 'TSEnumMember':
      return { ...node, id: unquoted(node.id as Node) };
    case 'NumericLiteral':
      // The digits keep apart literals that round to the same double.
      return { ...node, digits: node.extra?.raw?.toLowerCase().replace(/[0_.+]/g, '') };
    case 'BigIntLiteral':
      return { ...node, value: String(node.value).toLowerCase() };
    case 'RegExpLiteral':
      return { ...node, flags: [...String(node.flags)].sort().join('') };
    case 'LogicalExpression':
      return { ...node, left: operandsOf(node, node.operator, []), right: null };
    case 'AssignmentExpression':
    case 'AssignmentPattern':
      // `(a) = () => {}` leaves the function without a name.
      return (node.left as Node).extra?.parenthesized ? { ...node, parenthesized: true } : node;
    case 'TSParenthesizedType':
      return normalise(node.typeAnnotation as Node, text);
    case 'TSUnionType':
    case 'TSIntersectionType': {
      const [only, other] = node.types as Node[];
      return only && !other ? normalise(only, text) : node;
    }
    case 'ImportDeclaration':
    case 'ExportNamedDeclaration':
    case 'ExportAllDeclaration': {
      // TypeScript drops `import {} from 'a'` and keeps `import 'a'`.
      const isBare = /^import\s*["']/.test(text.slice(node.start, node.end));
      return { ...node, isBare, asserts: node.extra?.deprecatedAssertSyntax };
    }
    case 'JSXElement':
    case 'JSXFragment':
      return { ...node, children: renderedChildren(node.children as Node[]) };
    default:
      return node;
  }
}

function unquoted(key: Node): Node {
  const { type, start, end, loc, value } = key;
  return type === 'StringLiteral' ? { type: 'Identifier', start, end, loc, name: value } : key;
}

/** `a && (b && c)` evaluates just as `a && b && c` does. No arithmetic operator is so. */
function operandsOf(node: Node, operator: unknown, operands: Node[]): Node[] {
  for (const side of [node.left, node.right] as Node[]) {
    if (side.type === 'LogicalExpression' && side.operator === operator) operandsOf(side, operator, operands);
    else operands.push(side);
  }
  return operands;
}

/** Joins text with the `{' '}` that formatters write for a space at the end of a line. */
function renderedChildren(children: Node[]): Node[] {
  const rendered: Node[] = [];
  for (const child of children) {
    const { start, end, loc } = child;
    const isSpace = child.type === 'JSXExpressionContainer' && isOneSpace(child.expression as Node);
    const value = isSpace ? ' ' : child.type === 'JSXText' ? renderedText(child.extra?.raw ?? '') : undefined;
    const last = rendered.at(-1);
    if (value === undefined) rendered.push(child);
    else if (last?.type === 'JSXText') last.value += value;
    else if (value !== '') rendered.push({ type: 'JSXText', start, end, loc, value });
  }
  return rendered;
}

function isOneSpace({ type, value }: Node): boolean {
  return type === 'StringLiteral' && value === ' ';
}

/** JSX drops the whitespace around a line break, and puts one space between lines that hold text. */
function renderedText(raw: string): string {
  // Compilers disagree on other kinds of space, and on spaces written as entities.
  if (/[^\S \t\r\n]|&#/.test(raw)) return raw;
  const lines = raw.split(/\r\n?|\n/);
  return lines
    .map((line, index) => (index > 0 ? line.trimStart() : line))
    .map((line, index) => (index < lines.length - 1 ? line.trimEnd() : line))
    .filter((line) => line !== '')
    .join(' ');
}
