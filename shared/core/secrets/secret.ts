import type { Severity } from '../review/issue.ts';

export const MASK = '[masked secret]';

/** A stretch of text that must not be shown. */
export interface Secret {
  start: number;
  end: number;
  /** What it is, as the start of a sentence: "Private key". */
  kind: string;
  /** Null when it is worth masking but too uncertain to report. */
  severity: Severity | null;
  /** Set if it is masked for where it stands, so that it may be a setting that a reviewer has to see. */
  hidesValue?: boolean;
}

export function maskOnly(start: number, end: number): Secret {
  return { start, end, kind: 'Secret', severity: null };
}

/** Replaces each secret with the mask, once for each line that it touches, so that line numbers hold. */
export function applyMasks(text: string, secrets: Secret[]): string {
  const merged: Array<{ start: number; end: number }> = [];
  for (const { start, end } of secrets.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  let masked = '';
  let position = 0;
  for (const { start, end } of merged) {
    masked += text.slice(position, start) + text.slice(start, end).replace(/[^\r\n]+/g, MASK);
    position = end;
  }
  return masked + text.slice(position);
}

/** The values that a line's masks hide. */
export function underMasks(line: string, masked: string): string[] {
  if (line === masked) return [];
  const [first = '', ...rest] = masked.split(MASK);
  let start = first.length;
  return rest.map((shown, index) => {
    const end = index === rest.length - 1 ? line.length - shown.length : line.indexOf(shown, start + 1);
    const value = line.slice(start, end).trim();
    start = end + shown.length;
    return value;
  });
}
