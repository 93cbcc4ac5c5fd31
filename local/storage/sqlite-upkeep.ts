// Work that can wait. It has a connection of its own, which gives way at once to any other writer.
import { setImmediate as otherWork } from 'node:timers/promises';
import { connectSqlite } from './connect-sqlite.ts';
import { schemaVersion } from './sqlite-database.ts';
import { isBusy, storageError } from './storage-error.ts';

const ROWS_A_STEP = 50;
const REMOVE_EXPIRED = `DELETE FROM records
  WHERE rowid IN (SELECT rowid FROM records WHERE expires_at < ? LIMIT ${ROWS_A_STEP})`;
/** A command waits for the sweep, so a table that stays locked is left for the next one. */
const MOST_BUSY_ATTEMPTS = 200;

export async function removeExpiredRows(file: string): Promise<void> {
  const db = connectSqlite(file, { timeout: 5 });
  try {
    for (let busy = 0; busy < MOST_BUSY_ATTEMPTS; await otherWork()) {
      try {
        // A newer Winnow may have taken the folder over since this process opened it.
        schemaVersion(db, file);
        db.exec('PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON');
        if (db.prepare(REMOVE_EXPIRED).run([Date.now()]).changes === ROWS_A_STEP) continue;
        // The text of deleted rows stays in the log until that is emptied, which fails while it is in use.
        db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
        return;
      } catch (error) {
        if (!isBusy(error)) throw storageError(file, error);
        busy++;
      }
    }
  } finally {
    db.close();
  }
}
