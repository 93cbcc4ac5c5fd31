// The table and the blob store, in memory.
import type { Key, Row, RowWrite, Storage, TableQuery } from '../../../shared/contracts/ports/ports.ts';
import { checkPermitted } from './checks/permissions.ts';
import type { World } from './world.ts';

type Stored = Row & Pick<RowWrite, 'indexes'>;
/** `store` is `table`, `blobs` or the name of an index. */
type Through = <T>(store: string, operation: string, keys: string[], effect: () => T) => Promise<T>;

const idOf = ({ pk, sk }: Key) => `${pk} ${sk}`;

export class Stores {
  /** What the product is given. */
  readonly faulty: Storage;
  /** The same data for the checks, at once and without faults. */
  readonly direct: Storage;
  onPut: (row: Row) => void = () => {};
  private readonly rows = new Map<string, Stored>();
  private readonly blobs = new Map<string, Uint8Array>();

  constructor(world: World) {
    const table = world.storagePort('table', 'ProvisionedThroughputExceededException');
    const blobs = world.storagePort('blobs', 'SlowDown');
    this.faulty = this.open((store, operation, keys, effect) => {
      for (const key of keys) checkPermitted(world, store, operation, key);
      const isWrite = operation === 'put' || operation === 'delete';
      return world.call(store === 'blobs' ? blobs : table, `${operation} ${keys}`, isWrite, effect);
    });
    this.direct = this.open(async (_store, _operation, _keys, effect) => effect());
  }

  private open(through: Through): Storage {
    const { rows, blobs } = this;
    return {
      table: {
        get: (key) => through('table', 'get', [key.pk], () => rows.get(idOf(key))),
        query: (query) => through(query.index ?? 'table', 'query', [query.pk], () => this.query(query)),
        put: (row, ifVersion) => through('table', 'put', [row.pk], () => this.put(row, ifVersion)),
        delete: (keys) =>
          through(
            'table',
            'delete',
            keys.map(({ pk }) => pk),
            () => {
              for (const key of keys) rows.delete(idOf(key));
            },
          ),
      },
      blobs: {
        get: (key) => through('blobs', 'get', [key], () => blobs.get(key)),
        has: (key) => through('blobs', 'has', [key], () => blobs.has(key)),
        put: (key, bytes) => through('blobs', 'put', [key], () => void blobs.set(key, bytes)),
        delete: (doomed) =>
          through('blobs', 'delete', [doomed], () => {
            for (const key of blobs.keys()) {
              if (doomed.endsWith('/') ? key.startsWith(doomed) : key === doomed) blobs.delete(key);
            }
          }),
      },
    };
  }

  private put({ pk, sk, data, indexes }: RowWrite, ifVersion: number): boolean {
    if ((this.rows.get(idOf({ pk, sk }))?.version ?? 0) !== ifVersion) return false;
    const stored = { pk, sk, indexes, version: ifVersion + 1, data: JSON.parse(JSON.stringify(data)) };
    this.rows.set(idOf(stored), stored);
    this.onPut(stored);
    return true;
  }

  private query({ index, pk, prefix = '', descending, limit = 1000, cursor }: TableQuery) {
    const keyOf = (row: Stored) => (index ? row.indexes?.[index] : row);
    const found = [...this.rows.values()]
      .filter((row) => keyOf(row)?.pk === pk && keyOf(row).sk.startsWith(prefix))
      .sort((a, b) => (keyOf(a).sk < keyOf(b).sk === !descending ? -1 : 1));
    const [from, to] = [Number(cursor ?? 0), Number(cursor ?? 0) + limit];
    return { rows: found.slice(from, to), cursor: to < found.length ? String(to) : undefined };
  }
}
