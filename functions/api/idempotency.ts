import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { Storage } from '../../shared/contracts/ports/ports.ts';
import { StoredRow } from '../../shared/contracts/ports/stored-row.ts';
import { WinnowError } from '../../shared/core/base/errors.ts';
import { digest, randomId } from '../../shared/core/base/hash.ts';
import type { ReviewRecord } from '../../shared/core/review/record.ts';
import { ReviewStore } from '../../shared/service/store/review-store.ts';
import { found } from '../service/review-service.ts';

export const IdempotencyHeader = z.object({
  'idempotency-key': z.string().min(1).max(255).optional().describe('A repeat within a day returns the same review'),
});

const Claim = z.object({ owner: z.string(), request: z.string(), at: z.number(), reviewId: z.string().nullable() });

const KEPT_MS = 86_400_000;
/** Longer than a request can run, so a claim this old with no review was left by a crash. */
const ABANDONED_MS = 35_000;
const LONGEST_WAIT_MS = 10_000;

export interface Submitting {
  /** Each API key has its own idempotency keys. */
  apiKeyId: string;
  idempotencyKey: string | undefined;
  /** All that makes two requests the same. */
  request: unknown;
}

/** Runs `submit` unless this request was made before, in which case it returns that review as it now is. */
export async function submitOnce(
  storage: Storage,
  { apiKeyId, idempotencyKey, request }: Submitting,
  submit: () => Promise<ReviewRecord>,
): Promise<ReviewRecord> {
  if (idempotencyKey === undefined) return submit();
  const key = { pk: `idempotency#${digest([apiKeyId, idempotencyKey])}`, sk: 'claim' };
  const row = new StoredRow(storage.table, key, Claim, ({ at }) => ({ expiresAt: at + KEPT_MS }));
  const mine = { owner: randomId(), request: digest(request), at: Date.now(), reviewId: null };

  for (;;) {
    const claim = await row.update((current) =>
      !current || Date.now() - current.at > (current.reviewId ? KEPT_MS : ABANDONED_MS) ? mine : undefined,
    );
    if (!claim || claim.owner === mine.owner) break;
    if (claim.request !== mine.request) {
      throw new WinnowError(
        'idempotency_conflict',
        'This Idempotency-Key was used for a different request. Use a new one.',
      );
    }
    if (claim.reviewId) return found(claim.reviewId, await new ReviewStore(storage).get(claim.reviewId));
    if (Date.now() - mine.at > LONGEST_WAIT_MS) {
      throw new WinnowError('busy', 'A request with this Idempotency-Key is still being handled. Try again shortly.');
    }
    await sleep(50);
  }
  const review = await submit().catch(async (error: unknown) => {
    await storage.table.delete([key]);
    throw error;
  });
  await row.update(() => ({ ...mine, reviewId: review.id }));
  return review;
}
