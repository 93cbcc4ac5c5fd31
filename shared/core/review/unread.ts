// Why a file was not read. Its wording and what can be done about it both follow from the code.
import * as z from 'zod';

/** What it takes to get a verdict on the file, in the order in which the causes have to be dealt with. */
export const REMEDIES = [
  'monthly_cap',
  'daily_cap',
  'higher_cap',
  'use_model',
  'set_up_model',
  'more_files',
  'all_paths',
  'retry',
  'person',
] as const;
export type Remedy = (typeof REMEDIES)[number];

const REASONS = {
  monthly_cap: ['monthly_cap', 'monthly cap reached'],
  repository_monthly_cap: ['monthly_cap', "repository's monthly cap reached"],
  daily_cap: ['daily_cap', 'daily cap reached'],
  repository_daily_cap: ['daily_cap', "repository's daily cap reached"],
  cap: ['higher_cap', 'cap reached'],
  checks_only: ['use_model', 'checks only'],
  no_model: ['set_up_model', 'no model'],
  file_limit: ['more_files', 'past the file limit'],
  outside_paths: ['all_paths', 'outside the paths asked for'],
  unit_limit: ['retry', 'too large for one iteration'],
  deadline: ['retry', 'deadline reached'],
  model_outage: ['retry', 'outage of the model service'],
  rate_limited: ['retry', 'rate limited'],
  model_fault: ['retry', 'model failed'],
  refused: ['retry', 'model refused'],
  invalid_answer: ['retry', 'no valid answer from the model'],
  cut_off: ['retry', 'answer cut off'],
  misquoted: ['retry', 'a finding quoted code that is not in the change'],
  reviewer_failed: ['retry', 'reviewer failed'],
  too_large_for_model: ['person', 'too large for the model'],
  too_large: ['person', 'too large'],
  long_line: ['person', 'line too long'],
  encoding: ['person', "not UTF-8; if it is meant so, set git's working-tree-encoding"],
  masked_value: ['person', 'a changed value is masked'],
  needs_person: ['person', 'requireHuman'],
} as const satisfies Record<string, [Remedy, string]>;

export type UnreadCode = keyof typeof REASONS;
export const UNREAD_CODES = Object.keys(REASONS) as UnreadCode[];
export const UnreadCode = z.enum(UNREAD_CODES);

export const Unread = z.object({ reasonCode: UnreadCode, reason: z.string() });
export type Unread = z.infer<typeof Unread>;

/** @param detail What the code alone does not say, such as the service's own words for a fault. */
export function unread(reasonCode: UnreadCode, detail?: string): Unread {
  const [, wording] = REASONS[reasonCode];
  return { reasonCode, reason: detail ? `${wording}: ${detail}` : wording };
}

export function remedyFor(code: UnreadCode): Remedy {
  return REASONS[code][0];
}

export function isCap(code: UnreadCode): boolean {
  return (['higher_cap', 'daily_cap', 'monthly_cap'] as Remedy[]).includes(remedyFor(code));
}
