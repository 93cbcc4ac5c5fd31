import { messageOf, WinnowError } from '../../shared/core/base/errors.ts';

/** The code of a file system or SQLite error. */
export function codeOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'code' in error ? String(error.code) : '';
}

export function isBusy(error: unknown): boolean {
  return codeOf(error).startsWith('SQLITE_BUSY');
}

export function isDamaged(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));
}

/** SQLite reports a quota, or a limit on file size, as a mere failure to write. */
const NO_ROOM = /^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR_(WRITE|SHMSIZE|SHMOPEN))$/;

export function isStorageFull(error: unknown): error is WinnowError {
  return error instanceof WinnowError && error.code === 'storage_full';
}

/** Turns a failure of the disk or of SQLite into one that names the path and the fix. */
export function storageError(path: string, cause: unknown): WinnowError {
  if (cause instanceof WinnowError) return cause;
  const problem = `Cannot use ${path} (${messageOf(cause)}).`;
  if (isDamaged(cause)) {
    const fix = 'The file is damaged: move it away to start afresh, or set WINNOW_HOME to another folder.';
    return new WinnowError('storage_damaged', `${problem} ${fix}`, { cause });
  }
  if (NO_ROOM.test(codeOf(cause))) {
    const fix = 'The disk seems to be full: make room, or set WINNOW_HOME to a folder on another disk.';
    return new WinnowError('storage_full', `${problem} ${fix}`, { cause });
  }
  if (isBusy(cause)) {
    const fix = 'Another process keeps it locked: resume or end that process, then try again.';
    return new WinnowError('storage_busy', `${problem} ${fix}`, { cause });
  }
  const fix = 'Check that it is writable and that the disk has room, or set WINNOW_HOME to another folder.';
  return new WinnowError('storage_unavailable', `${problem} ${fix}`, { cause });
}
