import * as z from 'zod';
import { SEVERITIES } from '../review/issue.ts';
import { REVIEW_TYPES } from '../review/review-types.ts';

export const SETTINGS_FILE = '.winnow.yml';

const Text = z.string().trim().min(1);
const Glob = Text.max(500);
const globs = (description: string) => z.array(Glob).default([]).describe(description);

export const WatchRule = z.strictObject({
  glob: Glob.default('**').describe('The files that the rule watches'),
  pattern: z.string().min(1).max(1000).describe('A regular expression in RE2 syntax, tried on each added line'),
  severity: z.enum(SEVERITIES).default('medium').describe('critical and high block the change'),
  message: Text.describe('What the author is told'),
});
export type WatchRule = z.infer<typeof WatchRule>;

export const Principle = z.strictObject({
  text: Text,
  domain: Text.default('general').describe('The kind of code that it applies to'),
  conviction: z.number().min(0).max(1).default(1).describe('How firmly it is held, from 0 to 1'),
});
export type Principle = z.infer<typeof Principle>;

export const Settings = z
  .strictObject({
    ignore: globs('Files that no model reads. They are listed as generated, and the checks still run on them'),
    critical: globs('Files that are read first, each by a reviewer of its own'),
    requireHuman: globs('Files that the model reads and that someone other than the author must approve too'),
    selfApproval: z.boolean().default(false).describe('Lets an author approve their own requireHuman files'),
    rules: z.array(WatchRule).default([]).describe('Patterns to report in added lines, without a model'),
    principles: z
      .array(z.union([Text.transform((text): Principle => Principle.parse({ text })), Principle]))
      .default([])
      .describe("The project's principles, which each change is held to"),
    maxCost: z.number().positive().max(10_000).optional().describe('The cap for one iteration, in US dollars'),
    models: z.partialRecord(z.enum(REVIEW_TYPES), Text).default({}).describe('The model id for each review type'),
  })
  .meta({ title: 'Winnow settings', description: `The contents of ${SETTINGS_FILE}` });
export type Settings = z.infer<typeof Settings>;
