// The reviews that wait for a slot. Each has a row of its own, so a burst of them does not contend for one.
import * as z from 'zod';
import type { Table } from '../../contracts/ports/ports.ts';
import { decodeStored, StoredRow } from '../../contracts/ports/stored-row.ts';

const WAITING_PRIORITIES = ['normal', 'low'] as const;

const Waiter = z.object({
  reviewId: z.string(),
  iteration: z.int(),
  priority: z.enum(WAITING_PRIORITIES),
  requestedAt: z.string(),
  /** Gives up the place of an execution that died. 0 once the review has left the line. */
  until: z.number(),
});
export type Waiter = z.infer<typeof Waiter>;

/** Three times the longest pause between a waiter's looks. */
export const PLACE_KEPT_MS = 90_000;
/** `low` gives way to a `normal` that came this much later, and to none after that, so it is never starved. */
const LOW_GIVES_WAY_MS = 10 * 60_000;
const ROW_KEPT_MS = 86_400_000;

const lineOf = (priority: Waiter['priority']): string => `slots#${priority}`;

function rankOf({ requestedAt, priority, reviewId }: Waiter): string {
  const at = Date.parse(requestedAt) + (priority === 'low' ? LOW_GIVES_WAY_MS : 0);
  return `${new Date(at).toISOString()}#${reviewId}`;
}

export function inOrder(waiters: Waiter[]): Waiter[] {
  const ranked = waiters.map((waiter) => ({ waiter, rank: rankOf(waiter) }));
  return ranked.sort((a, b) => (a.rank < b.rank ? -1 : 1)).map(({ waiter }) => waiter);
}

export class WaitingLine {
  constructor(private readonly table: Table) {}

  /** Takes a place, or renews it when half of its time is gone. */
  async stay(waiter: Waiter): Promise<void> {
    await this.row(waiter.reviewId).update((stored) => {
      if (!stored || stored.iteration < waiter.iteration) return waiter;
      return stored.iteration === waiter.iteration && waiter.until - stored.until > PLACE_KEPT_MS / 2
        ? waiter
        : undefined;
    });
  }

  async leave(reviewId: string, iteration: number): Promise<void> {
    await this.row(reviewId).update((stored) =>
      stored && stored.until > 0 && stored.iteration <= iteration ? { ...stored, until: 0 } : undefined,
    );
  }

  /** The first `count` of each priority. Those that have stopped looking are taken out of the line. */
  async front(count: number): Promise<Waiter[]> {
    return (await Promise.all(WAITING_PRIORITIES.map((priority) => this.frontOf(priority, count)))).flat();
  }

  private async frontOf(priority: Waiter['priority'], count: number): Promise<Waiter[]> {
    const alive: Waiter[] = [];
    let cursor: string | undefined;
    do {
      const page = await this.table.query({ index: 'recent', pk: lineOf(priority), limit: count, cursor });
      for (const waiter of page.rows.map(({ data }) => decodeStored(Waiter, data))) {
        if (waiter.until > Date.now()) alive.push(waiter);
        else await this.dropIfLapsed(waiter.reviewId);
      }
      cursor = page.cursor;
    } while (cursor && alive.length < count);
    return alive;
  }

  private async dropIfLapsed(reviewId: string): Promise<void> {
    await this.row(reviewId).update((stored) =>
      stored && stored.until > 0 && stored.until <= Date.now() ? { ...stored, until: 0 } : undefined,
    );
  }

  private row(reviewId: string): StoredRow<Waiter> {
    return new StoredRow(this.table, { pk: 'slots', sk: `waiting#${reviewId}` }, Waiter, (waiter) => ({
      indexes: waiter.until > 0 ? { recent: { pk: lineOf(waiter.priority), sk: rankOf(waiter) } } : {},
      expiresAt: Date.now() + ROW_KEPT_MS,
    }));
  }
}
