import * as z from 'zod';
import type { Refusal } from '../host-api/failures.ts';

const ReplyHeaders = z.record(z.string(), z.string());
const RestFailure = z.object({ message: z.string(), response: z.object({ status: z.int(), headers: ReplyHeaders }) });
const GraphqlFailure = z.object({
  headers: ReplyHeaders,
  errors: z.array(z.object({ type: z.string().optional(), message: z.string() })),
});

/** GraphQL answers 200 and names the kind of failure. One without a name is a fault at GitHub. */
const STATUS_BY_TYPE: Record<string, number> = {
  FORBIDDEN: 403,
  INSUFFICIENT_SCOPES: 403,
  NOT_FOUND: 404,
  UNPROCESSABLE: 422,
  RATE_LIMIT: 429,
  RATE_LIMITED: 429,
};

/** GitHub's answer, if the client library's error holds one. */
export function refusalOf(error: unknown): Refusal | undefined {
  const rest = RestFailure.safeParse(error).data;
  if (rest) return { ...rest.response, reason: rest.message };
  const graphql = GraphqlFailure.safeParse(error).data;
  const first = graphql?.errors[0];
  return first && { status: STATUS_BY_TYPE[first.type ?? ''] ?? 500, reason: first.message, headers: graphql.headers };
}
