import * as z from 'zod';

/** Worst first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const CATEGORIES = ['bug', 'security', 'performance', 'architecture', 'rule'] as const;
export type Category = (typeof CATEGORIES)[number];

export const Fix = z.object({ startLine: z.int(), endLine: z.int(), replacement: z.string() });
export type Fix = z.infer<typeof Fix>;

/** The written principle or rule that a finding breaks. */
export const Citation = z.object({
  text: z.string(),
  /** `.winnow.yml`, `memory`, or a rule file and its line, such as `AGENTS.md:12`. */
  source: z.string(),
  /** Null for a rule file. */
  principleId: z.string().nullable(),
});
export type Citation = z.infer<typeof Citation>;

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
  cites: Citation.optional(),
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

export const DismissalNote = z.object({ reason: z.string().nullable(), by: z.string().nullable(), at: z.string() });
export type DismissalNote = z.infer<typeof DismissalNote>;

/** Digests by which an issue is found again in a later diff. */
const Anchor = z.object({
  /** One for each line of the evidence that is not blank. */
  lines: z.array(z.string()),
  /** How often those lines stood in the file's diff. */
  copies: z.int(),
  /** Of the file's whole diff, any part of which can come to hold the fix. */
  frame: z.string(),
});

/** One place that a person saw when they looked at an issue. */
const Place = z.object({
  path: z.string(),
  /** A digest of the kind of issue and of the code that it rests on in this file. */
  code: z.string(),
  /** Its lines, counted within their function so that they are the same after a move. */
  from: z.int(),
  to: z.int(),
});

/** What a dismissal of an issue covers. It holds no code, and of a secret only a keyed hash. */
export const Occurrence = z.object({
  /** Follows the issue through pushes and renames. Its id is a short form, for display. */
  key: z.string(),
  /** The issue's own place, then those of the duplicates that were merged into it. */
  places: z.array(Place).min(1),
  /** Digests of the related code in other files that were read to confirm it. */
  others: z.array(z.object({ path: z.string(), code: z.string() })),
});
export type Occurrence = z.infer<typeof Occurrence>;

export const Issue = z.object({
  id: z.string(),
  ...Finding.shape,
  /** `withdrawn`: the rule that it broke no longer applies. */
  status: z.enum(['open', 'fixed', 'dismissed', 'withdrawn']),
  /** The enclosing function or class, where one could be told. */
  symbol: z.string().nullable(),
  excerpt: z.array(ExcerptLine),
  /** The iteration that first reported it. */
  since: z.int().default(1),
  dismissal: DismissalNote.optional(),
  /** An earlier dismissal, which no longer holds because the code that it rested on has changed. */
  lapsed: DismissalNote.optional(),
  anchor: Anchor.optional(),
  occurrence: Occurrence.optional(),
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
