import { digest } from '../base/hash.ts';
import type { WatchRule } from './rules.ts';

/** The `check` of the rule's findings. A rule with another pattern is another rule. */
export function checkOfRule({ pattern }: Pick<WatchRule, 'pattern'>): string {
  return `rule:${digest(pattern, 8)}`;
}
