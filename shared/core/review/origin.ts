import * as z from 'zod';

const Name = z.string().trim().min(1).max(255);

export const MAX_LEFT_OUT_PATHS = 200;

/** Work in the checkout that the mode does not cover. */
const LeftOut = z.strictObject({
  /** The branch's own commits that the diff leaves out. */
  commits: z.int().nonnegative(),
  /** Files whose content in the working tree is not what was reviewed. */
  files: z.int().nonnegative(),
  /** The first of those files. */
  paths: z.array(z.string().max(4096)).max(MAX_LEFT_OUT_PATHS),
});

/** Where the command line found the change, so that `resubmit` can look there again. The service never opens it. */
export const Origin = z.strictObject({
  dir: z.string().max(4096),
  mode: z.enum(['staged', 'unstaged', 'uncommitted', 'branch', 'all', 'range']),
  /** Set if `auto` chose the mode. */
  auto: z.literal(true).optional(),
  base: Name.optional(),
  branch: Name.optional(),
  commit: Name.optional(),
  /** `A..B`, where each end is a branch or a full commit id, so that it means the same when it is read again. */
  range: z.string().max(1024).optional(),
  /** Set if the base and the commit are a pull request's, so that what lies outside them is not left out. */
  pull: z.literal(true).optional(),
  leftOut: LeftOut.optional(),
});
export type Origin = z.infer<typeof Origin>;
