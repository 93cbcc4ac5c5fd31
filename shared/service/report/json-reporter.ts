import { printable } from './printable.ts';
import type { Reporter } from './reporter.ts';

// JSON.stringify leaves some control characters raw. Their \u escapes parse back to the same text.
export const json = (value: object): string => printable(JSON.stringify(value, null, 2));

export const jsonReporter: Reporter = {
  review: json,
  status: (review, iterations) => json({ ...review, iterations }),
  list: json,
  issues: (issues) => json({ issues }),
  quote: json,
  notice: (_message, data) => json(data),
  listing: (_listing, data) => json(data),
};
