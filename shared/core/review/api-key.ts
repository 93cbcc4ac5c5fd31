import * as z from 'zod';

/** Each role can do all that those before it can. */
export const ROLES = ['read', 'submit', 'maintain', 'admin'] as const;
export type Role = (typeof ROLES)[number];

export const ApiKey = z.object({
  id: z.string(),
  name: z.string(),
  role: z.enum(ROLES),
  repos: z.string(),
  /** Null for the deployment's own admin key, which is not stored. */
  createdAt: z.string().nullable(),
  revokedAt: z.string().nullable(),
});
export type ApiKey = z.infer<typeof ApiKey>;
