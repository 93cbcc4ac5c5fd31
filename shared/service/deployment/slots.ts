// Admission to a busy service.
import * as z from 'zod';
import type { Table } from '../../contracts/ports/ports.ts';
import { StoredRow } from '../../contracts/ports/stored-row.ts';
import { PRIORITIES } from '../../core/review/review-types.ts';
import { inOrder, PLACE_KEPT_MS, type Waiter, WaitingLine } from './waiting-line.ts';

/** How long after its review's deadline a slot is still held. */
export const SLOT_GRACE_MS = 5 * 60_000;

/** `until` frees the slot of an execution that died. */
const Slot = z.object({ iteration: z.int(), priority: z.enum(PRIORITIES), until: z.number() });
type Slot = z.infer<typeof Slot>;
type Claim = Pick<Slot, 'priority'>;

/** By review id, so that a resubmission takes over its review's slot. */
const Slots = z.record(z.string(), Slot);
type Slots = z.infer<typeof Slots>;

/** `next` is among those whom the present holders' slots will go to. */
export type Standing = 'admitted' | 'next' | 'behind';

function slotsRow(table: Table): StoredRow<Slots> {
  return new StoredRow(table, { pk: 'slots', sk: 'running' }, Slots);
}

function held(slots: Slots = {}): Slots {
  return Object.fromEntries(Object.entries(slots).filter(([, { until }]) => until > Date.now()));
}

function hasRoom(running: Claim[], { priority }: Claim, slots: number): boolean {
  if (priority === 'urgent') return true;
  const lows = running.filter((slot) => slot.priority === 'low').length;
  return running.length < slots && (priority === 'normal' || lows < Math.ceil(slots / 2));
}

/** The ids of the waiters that fit beside `running`, each in its turn. A `low` that cannot start holds up nobody. */
function fitting(running: Claim[], waiters: Waiter[], slots: number): string[] {
  const taken = [...running];
  const ids: string[] = [];
  for (const waiter of inOrder(waiters)) {
    if (!hasRoom(taken, waiter, slots)) continue;
    taken.push(waiter);
    ids.push(waiter.reviewId);
  }
  return ids;
}

/** Twice the slots, since the line may still show reviews that have just been given one. */
async function frontOfLine(table: Table, running: Slots, slots: number): Promise<Waiter[]> {
  return (await new WaitingLine(table).front(2 * slots)).filter(({ reviewId }) => !running[reviewId]);
}

/** Takes a slot if there is room, whoever else waits. */
export async function takeSlot(table: Table, reviewId: string, slot: Slot, slots: number): Promise<boolean> {
  const stored = await slotsRow(table).update((current = {}) => {
    if ((current[reviewId]?.iteration ?? 0) > slot.iteration) return undefined;
    const { [reviewId]: _own, ...others } = held(current);
    return hasRoom(Object.values(others), slot, slots) ? { ...others, [reviewId]: slot } : undefined;
  });
  return stored?.[reviewId]?.iteration === slot.iteration;
}

/** Takes a slot if it is this review's turn, and otherwise keeps its place in the line. */
export async function takeSlotInTurn(
  table: Table,
  { reviewId, requestedAt, ...slot }: Slot & Pick<Waiter, 'reviewId' | 'requestedAt'>,
  slots: number,
): Promise<Standing> {
  const line = new WaitingLine(table);
  const { priority, iteration } = slot;
  const take = async (): Promise<boolean> => {
    const isTaken = await takeSlot(table, reviewId, slot, slots);
    if (isTaken) await line.leave(reviewId, iteration);
    return isTaken;
  };
  if (priority === 'urgent') return (await take()) ? 'admitted' : 'next';

  const running = held(await slotsRow(table).read());
  const self = { reviewId, iteration, priority, requestedAt, until: Date.now() + PLACE_KEPT_MS };
  const others = (await frontOfLine(table, running, slots)).filter((waiter) => waiter.reviewId !== reviewId);
  const waiters = [...others, self];
  const isDue = reviewId in running || fitting(Object.values(running), waiters, slots).includes(reviewId);
  if (isDue && (await take())) return 'admitted';
  await line.stay(self);
  return fitting([], waiters, slots).includes(reviewId) ? 'next' : 'behind';
}

/** Holds the iteration's slot, if it has one, until a later time. */
export async function keepSlot(table: Table, reviewId: string, iteration: number, until: number): Promise<void> {
  await slotsRow(table).update((slots = {}) => {
    const slot = slots[reviewId];
    return slot?.iteration === iteration && slot.until < until
      ? { ...slots, [reviewId]: { ...slot, until } }
      : undefined;
  });
}

/** The waiting reviews for which there is room now. */
export async function dueReviews(table: Table, slots: number): Promise<string[]> {
  const running = held(await slotsRow(table).read());
  return fitting(Object.values(running), await frontOfLine(table, running, slots), slots);
}

export async function slotHolders(table: Table): Promise<string[]> {
  return Object.keys(held(await slotsRow(table).read()));
}

/** Gives up the iteration's slot, or its place in the line. */
export async function freeSlot(table: Table, reviewId: string, iteration: number): Promise<void> {
  await new WaitingLine(table).leave(reviewId, iteration);
  await slotsRow(table).update(({ [reviewId]: slot, ...others } = {}) =>
    slot && slot.iteration <= iteration ? others : undefined,
  );
}
