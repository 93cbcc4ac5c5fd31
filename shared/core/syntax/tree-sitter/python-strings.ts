import { spellEscapes } from './rewrites.ts';
import { become, childOf, type Node, sourceOf, type Tree, tokenAt } from './tree.ts';

/** Becomes a run of `text` tokens and interpolations, typed by what kind of value it makes. */
export function respellString(node: Node, tree: Tree): void {
  const opening = node.children[0]?.text ?? '';
  const prefix = opening.replace(/["']+$/, '').toLowerCase();
  const quote = opening.slice(prefix.length);
  const written = sourceOf(node, tree);
  if (!/^(u|r?[bf]?|[bf]r)$/.test(prefix)) {
    become(node, tokenAt(node, 'unknown string', written));
    return;
  }

  const spell = (start: number, end: number): Node => {
    let body = tree.source.slice(start, end).replaceAll('\r\n', '\n');
    if (prefix.includes('f')) body = body.replace(/([{}])\1/g, '$1');
    body = prefix.includes('r') ? body.replaceAll('\\', '\\\\;') : spellEscapes(body);
    return tokenAt(node, 'text', body);
  };
  const parts: Node[] = [];
  let from = node.start + opening.length;
  for (const child of node.children.filter(({ type }) => type === 'interpolation')) {
    const field = sourceOf(child, tree);
    // `{a = }` prints its own spacing, and only recent versions allow the string's quote or a line break inside.
    const isExact = childOf(child, '=') || field.includes(quote) || /[\n\\]/.test(field);
    parts.push(spell(from, child.start), isExact ? tokenAt(child, 'exact', quote + field) : child);
    from = child.end;
  }
  parts.push(spell(from, node.end - quote.length));

  // In Python 2 the `u` decides what anything beyond ASCII means.
  const isUnicode = prefix === 'u' && /[^\0-\x7f]|\\[uUNx0-7]/.test(written);
  const kind = prefix.includes('b') ? 'bytes' : isUnicode ? 'unicode' : 'string';
  // Even with no field, an f-string is no docstring.
  become(node, { type: prefix.includes('f') ? 'f-string' : kind, children: parts });
}

export function joinStrings(node: Node): void {
  const kinds = new Set(node.children.map(({ type }) => type));
  if (kinds.has('f-string')) kinds.delete('string');
  const [type] = kinds;
  if (!type || kinds.size > 1 || type === 'unknown string') return;
  const parts: Node[] = [];
  for (const part of node.children.flatMap(({ children }) => children)) {
    const last = parts.at(-1);
    if (last?.type === 'text' && part.type === 'text') last.text += part.text ?? '';
    else parts.push(part);
  }
  become(node, { type, children: parts });
}

/** Keeps how the lines are indented against each other, which doctests and markup depend on. */
export function reindentDocstring(body: Node): void {
  const [statement] = body.children;
  const string = statement?.type === 'expression_statement' && statement.children.length === 1 && statement.children[0];
  const text = string && /^(string|unicode)$/.test(string.type) && string.children[0];
  if (!text || text.text === undefined) return;
  const [first, ...rest] = text.text.split('\n').map((line) => line.trimEnd());
  const margin = rest.reduce((least, line) => (line ? Math.min(least, line.search(/\S/)) : least), Infinity);
  text.text = [first?.trim(), ...rest.map((line) => line.slice(margin))].join('\n').replace(/^\n+/, '').trimEnd();
}
