// An execution holds SQLite's exclusive lock on an empty file, which the system releases when the process dies.
// Only `exec` is used here: a prepared statement would keep its database open, and locked, after `close`.

import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type Database from 'libsql';
import { checkedExecutionName } from '../../shared/contracts/ports/storable.ts';
import { connectSqlite } from './connect-sqlite.ts';
import { isBusy, isDamaged, storageError } from './storage-error.ts';

export type ExecutionStatus = 'running' | 'ended' | 'unknown';

export interface ExecutionLock {
  release(): void;
}

export interface ExecutionLocks {
  /** Undefined if the name is running. Keep a reference to the lock: garbage collection would release it. */
  acquire(name: string): ExecutionLock | undefined;
  status(name: string): ExecutionStatus;
  /** Removes a lock file, unless its execution still runs. */
  forget(file: string): void;
}

export const LOCK_SUFFIX = '.lock';
const GATE_TIMEOUT_MS = 15_000;

const LOCK_SHARED = 'BEGIN; SELECT count(*) FROM sqlite_master';
const LOCK_EXCLUSIVE = 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE';

export function openExecutionLocks(dir: string): ExecutionLocks {
  const fileOf = (name: string): string => join(dir, checkedExecutionName(name) + LOCK_SUFFIX);

  // Probes share the gate, and whoever makes or removes a lock file has it alone. So a probe's brief lock is never
  // mistaken for an execution, and no file is seen, or removed, between being made and being locked.
  const throughGate = <T>(lockSql: string, work: () => T): T => {
    let gate: Database.Database | undefined;
    try {
      mkdirSync(dir, { recursive: true, mode: 0o700 });
      gate = openLocked(join(dir, 'gate'), lockSql, GATE_TIMEOUT_MS);
      return work();
    } catch (error) {
      throw storageError(dir, error);
    } finally {
      gate?.close();
    }
  };

  return {
    acquire(name) {
      const file = fileOf(name);
      return throughGate(LOCK_EXCLUSIVE, () => {
        if (probe(file) === 'running') return undefined;
        // A new file dates from this run, whatever an earlier run of the name left.
        rmSync(file, { force: true });
        const holder = openLocked(file, LOCK_EXCLUSIVE);
        return { release: () => void holder.close() };
      });
    },

    status(name) {
      const file = fileOf(name);
      return throughGate(LOCK_SHARED, () => probe(file));
    },

    forget: (file) =>
      throughGate(LOCK_EXCLUSIVE, () => {
        if (probe(file) === 'ended') rmSync(file);
      }),
  };
}

function openLocked(file: string, lockSql: string, timeout = 0): Database.Database {
  const db = connectSqlite(file, { timeout });
  try {
    db.exec(lockSql);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

function probe(file: string): ExecutionStatus {
  if (!existsSync(file)) return 'unknown';
  try {
    openLocked(file, LOCK_SHARED).close();
  } catch (error) {
    if (isBusy(error)) return 'running';
    if (!isDamaged(error)) throw error;
  }
  return 'ended';
}
