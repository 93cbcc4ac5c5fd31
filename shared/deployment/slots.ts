// Admission to a busy service.
import * as z from 'zod';
import { PRIORITIES } from '../review/review-types.ts';
import type { Table } from '../store/ports.ts';
import { StoredRow } from '../store/stored-row.ts';

/** `until` frees the slot of an execution that died. */
const Slot = z.object({ iteration: z.int(), priority: z.enum(PRIORITIES), until: z.number() });
type Slot = z.infer<typeof Slot>;

/** By review id, so that a resubmission takes over its review's slot. */
const Slots = z.record(z.string(), Slot);

function slotsRow(table: Table): StoredRow<z.infer<typeof Slots>> {
  return new StoredRow(table, { pk: 'slots', sk: 'running' }, Slots);
}

function hasRoom(running: Slot[], { priority }: Slot, slots: number): boolean {
  if (priority === 'urgent') return true;
  const lows = running.filter((slot) => slot.priority === 'low').length;
  return running.length < slots && (priority === 'normal' || lows < Math.ceil(slots / 2));
}

export async function takeSlot(table: Table, reviewId: string, slot: Slot, slots: number): Promise<boolean> {
  const stored = await slotsRow(table).update((current = {}) => {
    if ((current[reviewId]?.iteration ?? 0) > slot.iteration) return undefined;
    const others = Object.entries(current).filter(([id, { until }]) => id !== reviewId && until > Date.now());
    const fits = hasRoom(
      others.map(([, other]) => other),
      slot,
      slots,
    );
    return fits ? { ...Object.fromEntries(others), [reviewId]: slot } : undefined;
  });
  return stored?.[reviewId]?.iteration === slot.iteration;
}

export async function freeSlot(table: Table, reviewId: string, iteration: number): Promise<void> {
  await slotsRow(table).update(({ [reviewId]: slot, ...others } = {}) =>
    slot && slot.iteration <= iteration ? others : undefined,
  );
}
