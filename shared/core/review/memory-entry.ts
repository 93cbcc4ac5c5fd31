// What Winnow remembers about one repository.
import * as z from 'zod';
import { CATEGORIES, type DismissalNote, type Issue, Occurrence, SEVERITIES } from './issue.ts';
import { Principle, WatchRule } from './rules.ts';

const Stored = { id: z.string(), createdAt: z.string() };

export const PrincipleEntry = z.object({
  kind: z.literal('principle'),
  ...Stored,
  ...Principle.shape,
  /** `proposed` waits for a person to accept it. `settings` is loaded only while .winnow.yml still has it. */
  origin: z.enum(['added', 'proposed', 'settings']),
  /** How far fixes and dismissals have moved `conviction` from where it was set. */
  shift: z.number().default(0),
  /** The latest fixes and dismissals that were counted, so that none counts twice. */
  counted: z.array(z.string()).default([]),
});
export type PrincipleEntry = z.infer<typeof PrincipleEntry>;

export const RuleEntry = z.object({ kind: z.literal('rule'), ...Stored, ...WatchRule.shape });
export type RuleEntry = z.infer<typeof RuleEntry>;

/** Its id is the dismissed issue's. */
export const DismissalEntry = z.object({
  kind: z.literal('dismissal'),
  ...Stored,
  reviewId: z.string(),
  path: z.string(),
  symbol: z.string().nullable(),
  category: z.enum(CATEGORIES),
  severity: z.enum(SEVERITIES),
  title: z.string(),
  body: z.string(),
  reason: z.string().nullable(),
  by: z.string().nullable(),
  /** The principle whose conviction it lowered. */
  principleId: z.string().nullable(),
  /** Absent in a dismissal of storage format 1, until a review first meets its issue again. */
  occurrence: Occurrence.optional(),
});
export type DismissalEntry = z.infer<typeof DismissalEntry>;

export function dismissalOf(issue: Issue, { by, reason, at }: DismissalNote, reviewId: string): DismissalEntry {
  const { id, path, symbol, category, severity, title, body, cites, occurrence } = issue;
  const seen = { id, path, symbol, category, severity, title, body, ...(occurrence && { occurrence }) };
  return { kind: 'dismissal', ...seen, createdAt: at, reviewId, by, reason, principleId: cites?.principleId ?? null };
}

export const MemoryEntry = z.discriminatedUnion('kind', [PrincipleEntry, RuleEntry, DismissalEntry]);
export type MemoryEntry = z.infer<typeof MemoryEntry>;
export type MemoryKind = MemoryEntry['kind'];

/** In the order in which they are listed. */
export const MEMORY_KINDS = ['principle', 'rule', 'dismissal'] as const satisfies MemoryKind[];
