import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until the condition holds. A test that waits in vain is ended by its own timeout. */
export async function until(condition: () => unknown): Promise<void> {
  while (!(await condition())) await sleep(10, undefined, { ref: false });
}
