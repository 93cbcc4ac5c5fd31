// Principles that a model proposes, each with the numbers of the suspicions that show the habit.
import type * as z from 'zod';
import type { Pattern } from './answers.ts';
import { tidy } from './tidy.ts';

type Proposed = z.infer<typeof Pattern>;

const MAX_PATTERNS = 2;
const MAX_PATTERN_CHARS = 300;
const MAX_DOMAIN_CHARS = 40;

export function tidyPatterns(patterns: Proposed[]): Promise<Proposed[]> {
  return Promise.all(
    patterns.slice(0, MAX_PATTERNS).map(async ({ text, domain, findings }) => ({
      findings,
      text: await tidy(text, MAX_PATTERN_CHARS),
      domain: await tidy(domain, MAX_DOMAIN_CHARS),
    })),
  );
}

/** Leaves out those whose suspicions came to nothing. */
export function borneOut(patterns: Proposed[], isConfirmed: (number: number) => boolean): Omit<Proposed, 'findings'>[] {
  return patterns.flatMap(({ findings, ...pattern }) =>
    findings.filter(isConfirmed).length >= Math.min(2, findings.length) ? pattern : [],
  );
}
