import { type Comment, isObeyed, type Landmarks } from '../common/comments.ts';
import { isNode, LAYOUT_FIELDS, type Node } from './node.ts';
import { normalise } from './normalise.ts';

/** Writes out a whole tree but for its layout. Every value is delimited, so different trees never share a form. */
export function formOf(program: Node, text: string, comments: Comment[]): { form: string; landmarks: Landmarks } {
  const parts: string[] = [];
  const landmarks: Landmarks = { leaves: [], starts: [], ends: [] };
  const annotated = annotatedParentheses(text, comments);

  function writeNode(original: Node): void {
    const node = normalise(original, text);
    const count = landmarks.starts.push(node.start);
    landmarks.ends.push(node.end);
    parts.push(annotated.has(original.extra?.parenStart ?? -1) ? '((' : '(', node.type);
    for (const field of Object.keys(node)) {
      const value = node[field];
      if (value === undefined || value === null || value === false || LAYOUT_FIELDS.has(field)) continue;
      parts.push(field);
      write(value);
    }
    parts.push(')');
    if (landmarks.starts.length === count) landmarks.leaves.push(node.start);
  }

  function write(value: unknown): void {
    if (Array.isArray(value)) {
      parts.push('[');
      for (const item of value) if (item?.type !== 'EmptyStatement') write(item);
      parts.push(']');
    } else if (isNode(value)) writeNode(value);
    else if (typeof value === 'string') parts.push(`${value.length}:${value}`);
    else parts.push(JSON.stringify(value));
  }

  writeNode(program);
  return { form: parts.join(' '), landmarks };
}

/** The parentheses after a JSDoc cast or a purity annotation say how far it reaches. */
function annotatedParentheses(text: string, comments: Comment[]): Set<number> {
  const opening = /\s*\(/y;
  const offsets = new Set<number>();
  for (const comment of comments) {
    opening.lastIndex = comment.end;
    if (comment.marker !== '//' && opening.test(text) && isObeyed(comment)) offsets.add(opening.lastIndex - 1);
  }
  return offsets;
}
