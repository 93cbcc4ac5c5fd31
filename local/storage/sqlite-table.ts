import type Database from 'libsql';
import { encodeCursor, type Position } from '../../shared/contracts/ports/cursor.ts';
import {
  INDEX_NAMES,
  type Key,
  type Page,
  type RepoFilter,
  type Row,
  type RowWrite,
  type Table,
  type TableQuery,
} from '../../shared/contracts/ports/ports.ts';
import { checkedRowData } from '../../shared/contracts/ports/storable.ts';
import { WinnowError } from '../../shared/core/base/errors.ts';
import { INDEX_COLUMNS, inTransaction, openDatabase } from './sqlite-database.ts';
import { type Statement, selectRows } from './sqlite-query.ts';
import { listingOf, SEARCH_INDEXES, selectMatches, selectRepos } from './sqlite-search.ts';
import { storageError } from './storage-error.ts';

type StoredRow = Key & { version: number; data: string };

const MAX_PAGE_ROWS = 1000;

const WRITTEN_COLUMNS = ['version', 'expires_at', ...INDEX_COLUMNS, 'data'];
const GET = 'SELECT pk, sk, version, data FROM records WHERE pk = ? AND sk = ?';
const INSERT = `INSERT INTO records (${WRITTEN_COLUMNS.join(', ')}, pk, sk)
  VALUES (${WRITTEN_COLUMNS.map(() => '?').join(', ')}, ?, ?) ON CONFLICT DO NOTHING`;
const UPDATE = `UPDATE records SET ${WRITTEN_COLUMNS.map((column) => `${column} = ?`).join(', ')}
  WHERE pk = ? AND sk = ? AND version = ?`;
const DELETE = 'DELETE FROM records WHERE pk = ? AND sk = ?';

export function openSqliteTable(file: string): Table & { close(): void } {
  const db = openDatabase(file);
  const statements = new Map<string, Database.Statement>();
  let hasDeleted = false;
  let canSearch = false;

  const prepared = (sql: string): Database.Statement => {
    const statement = statements.get(sql) ?? db.prepare(sql);
    statements.set(sql, statement);
    return statement;
  };

  const guarded = async <T>(work: () => T): Promise<T> => {
    // libsql aborts the process when a closed database is used.
    if (!db.open) throw new Error(`The table in ${file} is closed.`);
    try {
      return work();
    } catch (error) {
      // A statement that failed is not reset, and may fail again for that reason alone.
      statements.clear();
      throw storageError(file, error);
    }
  };

  const select = <T>({ sql, values }: Statement): Promise<T[]> => guarded(() => prepared(sql).all(values) as T[]);

  /** @param statement Selects one row more than `limit`, which shows whether a full page is the last. */
  const pageOf = async (listing: TableQuery, statement: Statement, limit: number): Promise<Page> => {
    const found = await select<StoredRow & Position>(statement);
    const last = found.length > limit ? found[limit - 1] : undefined;
    return { rows: found.slice(0, limit).map(toRow), cursor: last && encodeCursor(listing, last) };
  };

  const acceptedRepos = async (pk: string, { prefix, accepts }: RepoFilter): Promise<string[]> => {
    const [row] = await select<{ names: string }>(selectRepos(pk, prefix));
    return (JSON.parse(row?.names ?? '[]') as string[]).filter(accepts);
  };

  return {
    async get({ pk, sk }) {
      const [stored] = await guarded(() => prepared(GET).all([pk, sk]) as StoredRow[]);
      return stored && toRow(stored);
    },

    async query(query) {
      const limit = Math.min(query.limit ?? MAX_PAGE_ROWS, MAX_PAGE_ROWS);
      if (!Number.isInteger(limit) || limit < 1) {
        throw new WinnowError('invalid_request', `The limit must be a whole number of 1 or more, not ${limit}.`);
      }
      return pageOf(query, selectRows(query, limit + 1), limit);
    },

    async search(search) {
      // Made on first use, so that a command which only reviews never pays for them.
      if (!canSearch) await guarded(() => db.exec(SEARCH_INDEXES));
      canSearch = true;
      const repos = search.repos && (await acceptedRepos(search.pk, search.repos));
      return pageOf(listingOf(search), selectMatches(search, repos, search.limit + 1), search.limit);
    },

    async put(row, ifVersion) {
      const values = [...writtenValues(row, ifVersion + 1), row.pk, row.sk];
      const { changes } = await guarded(() =>
        ifVersion === 0 ? prepared(INSERT).run(values) : prepared(UPDATE).run([...values, ifVersion]),
      );
      return changes === 1;
    },

    async delete(keys) {
      if (keys.length === 0) return;
      hasDeleted = true;
      await guarded(() =>
        inTransaction(db, () => {
          for (const { pk, sk } of keys) prepared(DELETE).run([pk, sk]);
        }),
      );
    },

    close() {
      if (!db.open) return;
      statements.clear();
      try {
        // secure_delete clears the main file only: deleted text stays in the log until that is emptied.
        if (hasDeleted) db.exec('PRAGMA busy_timeout = 1000; PRAGMA wal_checkpoint(TRUNCATE)');
      } catch (error) {
        throw storageError(file, error);
      } finally {
        db.close();
      }
    },
  };
}

function toRow({ pk, sk, version, data }: StoredRow): Row {
  return { pk, sk, version, data: JSON.parse(data) };
}

function writtenValues(row: RowWrite, version: number): (string | number | null)[] {
  const data = checkedRowData(row);
  const indexKeys = INDEX_NAMES.map((name) => row.indexes?.[name]);
  return [version, row.expiresAt ?? null, ...indexKeys.flatMap((key) => [key?.pk ?? null, key?.sk ?? null]), data];
}
