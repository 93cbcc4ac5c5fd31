import { setTimeout as sleep } from 'node:timers/promises';
import { HostError } from '../../contracts/ports/host.ts';

const DELAYS_MS = [200, 1000, 3000];
/** A longer wait is left to the caller, which may be billed for its time. */
const LONGEST_WAIT_MS = 30_000;

/** Repeats after a transient failure. A write may have landed all the same, so on a retry `attempt` must look first. */
export async function withRetries<T>(attempt: (isRetry: boolean) => Promise<T>): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt(failures > 0);
    } catch (error) {
      const delay = DELAYS_MS[failures];
      if (!(error instanceof HostError) || error.kind !== 'transient' || delay === undefined) throw error;
      const wait = Math.max(delay, error.retryAfterMs ?? 0);
      if (wait > LONGEST_WAIT_MS) throw error;
      await sleep(wait);
    }
  }
}
