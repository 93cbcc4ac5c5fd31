import type { Price } from '../budget/prices.ts';
import type { ReviewType } from '../review/review-types.ts';
import type { RuleFile } from '../settings/rule-files.ts';

/** What every model call of one iteration has in common. All its text is already masked. */
export interface Brief {
  type: ReviewType;
  model: string;
  price: Price;
  description: string | null;
  ruleFiles: RuleFile[];
  principles: string[];
  hasSnapshot: boolean;
}
