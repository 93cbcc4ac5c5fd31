import * as z from 'zod';
import { REVIEW_TYPES } from '../review/review-types.ts';
import { Principle, WatchRule } from '../review/rules.ts';
import { SETTINGS_FILE } from '../snapshot/base-rules.ts';

const Text = z.string().trim().min(1);
const Glob = Text.max(500);
const globs = (description: string) => z.array(Glob).default([]).describe(description);

export const Settings = z
  .strictObject({
    ignore: globs('Files that no model reads. They are listed as generated, and the checks still run on them'),
    critical: globs('Files that are read first'),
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
