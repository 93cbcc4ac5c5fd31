import type { Span, Token } from './types.ts';

export interface Segment extends Token {
  start: number;
  changed: boolean;
}

/** Cuts tokens where a changed span begins or ends. The spans are in order. */
export function segmentsOf(tokens: Token[], spans: Span[]): Segment[] {
  const cuts = spans.flat();
  const segments: Segment[] = [];
  let start = 0;
  let passed = 0;
  for (const { text, scope } of tokens) {
    for (let rest = text; rest !== ''; ) {
      while ((cuts[passed] ?? Infinity) <= start) passed++;
      const piece = rest.slice(0, (cuts[passed] ?? Infinity) - start);
      segments.push({ text: piece, scope, start, changed: passed % 2 === 1 });
      start += piece.length;
      rest = rest.slice(piece.length);
    }
  }
  return segments;
}
