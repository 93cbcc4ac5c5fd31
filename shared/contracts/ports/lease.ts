import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { digest, randomId } from '../../core/base/hash.ts';
import type { Table } from './ports.ts';
import { StoredRow } from './stored-row.ts';

const Lease = z.object({ holder: z.string(), until: z.number() });

/** How long a holder that died keeps others waiting. One that lives renews it. */
const LEASE_MS = 45_000;
const LONGEST_WAIT_MS = 15_000;

export class LeaseHeld extends Error {
  override readonly name = 'LeaseHeld';
}

/**
 * Runs `work` while nobody else runs any under this name.
 * @throws LeaseHeld if another holder outlasts a short wait.
 */
export async function withLease<T>(table: Table, name: unknown, work: () => Promise<T>): Promise<T> {
  const key = { pk: `lease#${digest(name)}`, sk: 'lease' };
  const row = new StoredRow(table, key, Lease, () => ({ expiresAt: Date.now() + 86_400_000 }));
  const holder = randomId();
  const take = (): Promise<z.infer<typeof Lease> | undefined> =>
    row.update((lease) =>
      lease && lease.holder !== holder && lease.until > Date.now()
        ? undefined
        : { holder, until: Date.now() + LEASE_MS },
    );

  const giveUpAt = Date.now() + LONGEST_WAIT_MS;
  for (let pause = 20; (await take())?.holder !== holder; pause = Math.min(pause * 2, 1000)) {
    if (Date.now() > giveUpAt) throw new LeaseHeld('Another execution is still at work on this pull request.');
    await sleep(pause);
  }

  let renewed: Promise<unknown> = Promise.resolve();
  const renewal = setInterval(() => {
    // Two more renewals come before it lapses.
    renewed = renewed.then(take).catch(() => undefined);
  }, LEASE_MS / 4);
  try {
    return await work();
  } finally {
    clearInterval(renewal);
    await renewed;
    await row.update((lease) => (lease?.holder === holder ? { holder, until: 0 } : undefined));
  }
}
