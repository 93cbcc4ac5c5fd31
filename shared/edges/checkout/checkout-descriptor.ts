import * as z from 'zod';

const CommitId = z.string().regex(/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/);

/** How one side differs from its commit. */
export const Overlay = z.object({
  /** Paths that are not regular files on this side. */
  removed: z.array(z.string()),
  /** `base64` is null for a file that is withheld, or too large to hold. */
  files: z.array(z.object({ path: z.string(), base64: z.string().nullable() })),
});
export type Overlay = z.infer<typeof Overlay>;

/** The commit is null in a repository that has none yet. */
const Side = z.object({ commit: CommitId.nullable(), overlay: Overlay });

/** A snapshot that points into a repository on this machine, and carries whatever is not committed there. */
export const CheckoutDescriptor = z.object({
  version: z.literal(1),
  gitDir: z.string().min(1),
  base: Side,
  head: Side,
  /** The commit whose settings and rule files apply. Without it, they are the base side's own. */
  rules: CommitId.optional(),
});
export type CheckoutDescriptor = z.infer<typeof CheckoutDescriptor>;

export const NO_OVERLAY: Overlay = { removed: [], files: [] };

export function isRegularFile(mode: string): boolean {
  return mode.startsWith('100');
}
