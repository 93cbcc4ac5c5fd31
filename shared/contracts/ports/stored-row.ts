import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { describeInvalid, WinnowError } from '../../core/base/errors.ts';
import type { Key, RowWrite, Table } from './ports.ts';

/** Written into every record and result. Raise it, with a migration in `decodeStored`, when old readers would err. */
export const STORAGE_FORMAT = 2;
const MAX_WRITE_ATTEMPTS = 200;

const Envelope = z.object({ format: z.int(), value: z.unknown() });

export function encodeStored(value: unknown): unknown {
  return { format: STORAGE_FORMAT, value };
}

/** @param fromFormat1 Adds what a value of that format lacks. */
export function decodeStored<T>(schema: z.ZodType<T>, data: unknown, fromFormat1?: (value: T) => T): T {
  const envelope = Envelope.safeParse(data);
  if (envelope.success && envelope.data.format > STORAGE_FORMAT) {
    throw new WinnowError(
      'newer_format',
      `This data was stored by a newer Winnow (format ${envelope.data.format}; this one reads ${STORAGE_FORMAT}). Upgrade Winnow.`,
    );
  }
  const parsed = envelope.success ? schema.safeParse(envelope.data.value) : envelope;
  if (parsed.success) return fromFormat1 && envelope.data?.format === 1 ? fromFormat1(parsed.data) : parsed.data;
  throw new WinnowError('damaged_record', `A stored record is damaged (${describeInvalid(parsed.error)}).`);
}

type Change<T> = (current: T | undefined, version: number) => T | undefined | Promise<T | undefined>;

/** One typed row, changed only by conditional writes. */
export class StoredRow<T> {
  constructor(
    private readonly table: Table,
    readonly key: Key,
    private readonly schema: z.ZodType<T>,
    private readonly place: (value: T) => Pick<RowWrite, 'indexes' | 'expiresAt'> = () => ({}),
  ) {}

  async read(): Promise<T | undefined> {
    const row = await this.table.get(this.key);
    return row && decodeStored(this.schema, row.data);
  }

  /**
   * Applies `change`, again if another writer came first, and returns what is then stored.
   * `change` returns undefined to leave the row as it is.
   */
  async update(change: Change<T>): Promise<T | undefined> {
    for (let attempt = 0; attempt < MAX_WRITE_ATTEMPTS; attempt++) {
      const row = await this.table.get(this.key);
      const current = row && decodeStored(this.schema, row.data);
      const version = row?.version ?? 0;
      const next = await change(current, version);
      if (next === undefined) return current;
      if (await this.table.put({ ...this.key, data: encodeStored(next), ...this.place(next) }, version)) return next;
      await sleep(Math.random() * Math.min(2 ** attempt, 200));
    }
    throw new WinnowError('busy', 'Too many writers are changing the same record. Try again.');
  }

  /** Stores `value` unless the row exists, and returns what is then stored. */
  async create(value: T): Promise<T> {
    return (await this.update((current) => (current === undefined ? value : undefined))) ?? value;
  }
}
