// Work that can wait. It has a connection of its own, which gives way at once to any other writer.
import { connectSqlite } from './connect-sqlite.ts';
import { schemaVersion } from './sqlite-database.ts';
import { isBusy, storageError } from './storage-error.ts';

const ROWS_A_STEP = 50;
const REMOVE_EXPIRED = `DELETE FROM records
  WHERE rowid IN (SELECT rowid FROM records WHERE expires_at < ? LIMIT ${ROWS_A_STEP})`;

/** Yields between batches, and after each attempt that found another writer at work. */
export function* removeExpiredRows(file: string): Generator<void> {
  const db = connectSqlite(file, { timeout: 5 });
  try {
    for (;;) {
      try {
        // A newer Winnow may have taken the folder over since this process opened it.
        schemaVersion(db, file);
        db.exec('PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON');
        if (db.prepare(REMOVE_EXPIRED).run([Date.now()]).changes < ROWS_A_STEP) return;
      } catch (error) {
        if (!isBusy(error)) throw storageError(file, error);
      }
      yield;
    }
  } finally {
    db.close();
  }
}

/** Gives the log's room back, and with it goes the text of deleted rows. It does nothing while the log is in use. */
export function emptyLog(file: string): void {
  const db = connectSqlite(file, { timeout: 0 });
  try {
    db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  } catch (error) {
    if (!isBusy(error)) throw storageError(file, error);
  } finally {
    db.close();
  }
}
