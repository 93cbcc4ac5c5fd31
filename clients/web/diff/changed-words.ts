import { diffArrays } from 'diff';
import type { Span } from './types.ts';

const LONGEST_LINE = 1000;
const MOST_EDITS = 60;
/** Lines with less in common than this were rewritten, and marks would be noise. */
const LEAST_SHARED = 0.4;

function words(text: string): string[] {
  return text.match(/[\p{L}\p{M}\p{N}_]+|\s+|./gsu) ?? [];
}

export function changedWords(before: string, after: string): { removed: Span[]; added: Span[] } {
  const none = { removed: [], added: [] };
  if (Math.max(before.length, after.length) > LONGEST_LINE) return none;
  const changes = diffArrays(words(before), words(after), { maxEditLength: MOST_EDITS });
  if (!changes) return none;
  const old = { text: before, offset: 0, spans: [] as Span[] };
  const fresh = { text: after, offset: 0, spans: [] as Span[] };
  let shared = 0;
  for (const { value, added, removed } of changes) {
    const text = value.join('');
    if (!added && !removed) {
      shared += text.trim().length;
      old.offset += text.length;
      fresh.offset += text.length;
      continue;
    }
    const side = added ? fresh : old;
    const last = side.spans.at(-1);
    const end = side.offset + text.length;
    if (last && side.text.slice(last[1], side.offset).trim() === '') last[1] = end;
    else side.spans.push([side.offset, end]);
    side.offset = end;
  }
  const shorter = Math.min(before.trim().length, after.trim().length);
  return shared < shorter * LEAST_SHARED ? none : { removed: old.spans, added: fresh.spans };
}
