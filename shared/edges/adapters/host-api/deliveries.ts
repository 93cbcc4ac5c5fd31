import * as z from 'zod';
import type { HostEvent } from '../../../contracts/ports/host.ts';
import { describeInvalid, WinnowError } from '../../../core/base/errors.ts';
import type { HostRepo } from '../../../core/review/submission.ts';

/** Two or more names, none of which could climb out of an address. */
export const RepoPath = z
  .string()
  .regex(/^[\w.-]+(\/[\w.-]+)+$/)
  .refine((path) => !/(^|\/)\.\.?(\/|$)/.test(path));

/** Not the zeros that stand for a branch that is new or deleted. */
const Commit = z.string().regex(/^(?!0+$)[0-9a-f]{40,64}$/);

/** A push that moves a branch, as both hosts give it. */
export const BranchPush = z.object({ ref: z.string().startsWith('refs/heads/'), before: Commit, after: Commit });

export function branchEvent(repo: HostRepo, remote: string, push: z.infer<typeof BranchPush>): HostEvent {
  const { ref, before, after } = push;
  return { kind: 'branch', repo, remote, branch: ref.slice('refs/heads/'.length), before, after };
}

export function parsePayload<T>(schema: z.ZodType<T>, payload: unknown): T {
  const { data, error } = schema.safeParse(payload);
  if (error) throw new WinnowError('invalid_request', `The webhook's payload is not valid: ${describeInvalid(error)}.`);
  return data;
}
