import { accessSync, constants, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type Database from 'libsql';
import { INDEX_NAMES } from '../../shared/contracts/ports/ports.ts';
import { STORAGE_FORMAT } from '../../shared/contracts/ports/stored-row.ts';
import { WinnowError } from '../../shared/core/base/errors.ts';
import { connectSqlite } from './connect-sqlite.ts';
import { codeOf, isBusy, storageError } from './storage-error.ts';

/** The rows' own format, so that a folder with newer rows is refused as a whole. */
const SCHEMA_VERSION = STORAGE_FORMAT;
const BUSY_TIMEOUT_MS = 15_000;
/** The log outgrows this only while a reader holds it, and is then cut back. */
const LOG_BYTES = 8 * 2 ** 20;

export const INDEX_COLUMNS: string[] = INDEX_NAMES.flatMap((name) => [`${name}_pk`, `${name}_sk`]);

// SQLite compares TEXT by its UTF-8 bytes, as DynamoDB does. `data` is last so that its size never slows a key's read.
const SCHEMA = `
  CREATE TABLE records (
    pk TEXT NOT NULL, sk TEXT NOT NULL, version INTEGER NOT NULL, expires_at INTEGER,
    ${INDEX_COLUMNS.map((column) => `${column} TEXT`).join(', ')},
    data TEXT NOT NULL,
    PRIMARY KEY (pk, sk)
  );
  CREATE INDEX by_expiry ON records (expires_at) WHERE expires_at IS NOT NULL;
  ${INDEX_NAMES.map(
    (name) => `CREATE INDEX by_${name} ON records (${name}_pk, ${name}_sk, pk, sk) WHERE ${name}_pk IS NOT NULL;`,
  ).join('\n')}`;

/** Opens the table's database, creating it if need be. Any number of processes may do so at once. */
export function openDatabase(file: string): Database.Database {
  let db: Database.Database | undefined;
  try {
    ensurePrivateFile(file);
    db = connectSqlite(file, { timeout: BUSY_TIMEOUT_MS });
    db.exec(`PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = ${LOG_BYTES}`);
    const version = schemaVersion(db, file);
    enterWalMode(db);
    if (version < SCHEMA_VERSION) raiseSchema(db, file);
    return db;
  } catch (error) {
    db?.close();
    throw storageError(file, error);
  }
}

function ensurePrivateFile(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  try {
    // An existing file must not be opened here: closing it would drop the locks that SQLite holds in this process.
    writeFileSync(file, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    // SQLite would open it read-only, and fail at the first write.
    accessSync(file, constants.R_OK | constants.W_OK);
  }
}

/** @throws WinnowError `storage_too_new` */
export function schemaVersion(db: Database.Database, file: string): number {
  const [version] = db.prepare('PRAGMA user_version').pluck().all() as [number];
  if (version <= SCHEMA_VERSION) return version;
  throw new WinnowError(
    'storage_too_new',
    `${file} was written by a newer Winnow (format ${version}; this one reads ${SCHEMA_VERSION}). ` +
      'Upgrade Winnow, or set WINNOW_HOME to another folder.',
  );
}

/** When two processes switch a new file at once, SQLite fails one without waiting, to avoid a deadlock. */
function enterWalMode(db: Database.Database): void {
  const deadline = Date.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      db.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1 + Math.random() * 10);
    }
  }
}

function raiseSchema(db: Database.Database, file: string): void {
  inTransaction(db, () => {
    // Another process may have come first while this one waited for the lock.
    if (schemaVersion(db, file) === 0) db.exec(SCHEMA);
    db.exec(`PRAGMA user_version = ${SCHEMA_VERSION}`);
  });
}

/** libsql's own helper hides the cause when SQLite has rolled back by itself, as it does on a full disk. */
export function inTransaction(db: Database.Database, work: () => void): void {
  db.exec('BEGIN IMMEDIATE');
  try {
    work();
    db.exec('COMMIT');
  } finally {
    if (db.inTransaction) db.exec('ROLLBACK');
  }
}
