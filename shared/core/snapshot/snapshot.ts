import type { History } from './history.ts';

export type SnapshotSide = 'base' | 'head';

export interface LogEntry {
  commit: string;
  /** ISO 8601. */
  date: string;
  subject: string;
}

/**
 * All that reviewers may read: the head tree, the base side of changed files, the base's rule files and the log.
 * On the base side, settings and rule files are those of the base's tip.
 * It is fixed when the change is submitted, holds no ignored file and follows no symlink.
 */
export interface Snapshot {
  /** Every regular file of the head tree. */
  list(): Promise<string[]>;
  /** The named files' bytes. Paths that are missing, not regular files or too large to hold are left out. */
  read(side: SnapshotSide, paths: readonly string[]): Promise<Map<string, Uint8Array>>;
  /** The newest commits up to the head, newest first. */
  log(): Promise<LogEntry[]>;
  /** For the secrets check alone, never for a model. Undefined where no history is at hand. */
  history?(): Promise<History | undefined>;
}

/** Larger files are left out of a snapshot. */
export const MAX_SNAPSHOT_FILE_BYTES = 4 * 1024 * 1024;
export const MAX_LOG_ENTRIES = 30;
