import * as z from 'zod';

/** Worst first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const CATEGORIES = ['bug', 'security', 'performance', 'architecture', 'rule'] as const;
export type Category = (typeof CATEGORIES)[number];

export const Fix = z.object({ startLine: z.int(), endLine: z.int(), replacement: z.string() });
export type Fix = z.infer<typeof Fix>;

/** A problem at a place in the change, from a model or a check. All its text is already masked. */
export const Finding = z.object({
  severity: z.enum(SEVERITIES),
  category: z.enum(CATEGORIES),
  source: z.enum(['model', 'check']),
  path: z.string(),
  side: z.enum(['old', 'new']),
  startLine: z.int(),
  endLine: z.int(),
  title: z.string(),
  body: z.string(),
  fix: Fix.nullable(),
});
export type Finding = z.infer<typeof Finding>;

export const ExcerptLine = z.object({
  kind: z.enum(['added', 'removed', 'context']),
  /** The old side's number for a removed line, else the new side's. */
  line: z.int(),
  text: z.string(),
  /** Whether the issue is about this line, rather than near it. */
  marked: z.boolean(),
});
export type ExcerptLine = z.infer<typeof ExcerptLine>;

export const Issue = z.object({
  id: z.string(),
  ...Finding.shape,
  status: z.enum(['open', 'fixed', 'dismissed']),
  /** The enclosing function or class, where one could be told. */
  symbol: z.string().nullable(),
  excerpt: z.array(ExcerptLine),
});
export type Issue = z.infer<typeof Issue>;

export function isBlocking({ severity }: { severity: Severity }): boolean {
  return severity === 'critical' || severity === 'high';
}

export function bySeverity(a: { severity: Severity }, b: { severity: Severity }): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

export function byPlace(a: Finding, b: Finding): number {
  if (a.path === b.path) return a.startLine - b.startLine;
  return a.path < b.path ? -1 : 1;
}
