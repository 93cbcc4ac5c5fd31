/** A node of Babel's tree. The form takes in every field, known or not, so that new syntax is never overlooked. */
export interface Node {
  type: string;
  start: number;
  end: number;
  loc: { start: { line: number }; end: { line: number } };
  extra?: { raw?: string; parenthesized?: boolean; parenStart?: number; deprecatedAssertSyntax?: boolean };
  [field: string]: unknown;
}

export const LAYOUT_FIELDS = new Set(['type', 'start', 'end', 'loc', 'range', 'extra']);

export function isNode(value: unknown): value is Node {
  return typeof (value as Node | null | undefined)?.type === 'string';
}
