import * as z from 'zod';
import { WinnowError } from '../../../shared/core/base/errors.ts';
import { DEFAULT_MAX_COST_USD, type ReviewType } from '../../../shared/core/review/review-types.ts';

export const MODES = ['auto', 'staged', 'uncommitted', 'branch', 'all'] as const;
export type Mode = (typeof MODES)[number];

export interface ReviewRequest {
  root: string;
  mode: Mode;
  type: ReviewType;
  /** In dollars. Undefined leaves it to the command. */
  maxCost: number | undefined;
  base: string;
  suggestions: boolean;
}

const Cap = z.number().positive().nullish();

/** A repository's settings must not spend more of the user's money than the user allowed. */
export function allowedCap(user: unknown, workspace: unknown): number | undefined {
  const caps = z.tuple([Cap, Cap]).safeParse([user, workspace]);
  if (!caps.success) throw new WinnowError('invalid_setting', 'winnow.maxCost must be a number of dollars above 0.');
  const [own, asked] = caps.data;
  return asked && asked < (own ?? DEFAULT_MAX_COST_USD) ? asked : (own ?? undefined);
}

/** Each value is joined to its flag, so that none can be read as another flag. */
export function reviewArguments({ root, mode, type, maxCost, base, suggestions }: ReviewRequest): string[] {
  return [
    'review',
    '--no-wait',
    `--repo=${root}`,
    `--mode=${mode}`,
    `--type=${type}`,
    ...(maxCost === undefined ? [] : [`--max-cost=${maxCost}`]),
    ...((mode === 'branch' || mode === 'all') && base ? [`--base=${base}`] : []),
    ...(suggestions ? [] : ['--no-suggestions']),
  ];
}
