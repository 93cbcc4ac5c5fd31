// Exports, dumps and logs often lie in a working tree, and hold what nobody meant to share.
import { lstat, open } from 'node:fs/promises';
import { isConfiguration, isData, isLockFile, isSourceCode, steersReviews } from '../../core/settings/path-kinds.ts';

const DATA_NAME =
  /\.(?:sqlite3?|db3?|(?:sqlite3?|db)-(?:wal|shm|journal)|duckdb|mdb|accdb|rdb|aof|bson|dump|dmp|pgdump|hprof|pcap(?:ng)?|xls[xmb]?|ods|numbers|parquet|avro|orc|arrow|feather|pkl|pickle|np[yz]|h5|mbox|eml|vcf|ldif|zip|tar|tgz|7z|gz|bz2|xz|zst|log\.[\d._-]+)$|(?:^|\/)nohup\.out$/i;
/** Tests are run against these, so they belong with the source. */
const TEST_SNAPSHOT = /\.(?:snap|ambr|golden)$/i;
/** Either data or source, by what they hold. */
const EITHER = /\.(?:json|xml|txt|sql|out)$/i;
const NAMED_AS_EXPORT = /(?:^|[/._-])(?:dumps?|exports?|backups?|logs?)[/._\d-]/i;
const DUMP_START =
  /^SQLite format 3\0|^PGDMP|^PRAGMA foreign_keys=OFF;\r?\nBEGIN TRANSACTION;|^-- (?:(?:MySQL|MariaDB|phpMyAdmin SQL) dump|PostgreSQL database (?:cluster )?dump)/im;
const SQL_ROWS = /^(?:INSERT INTO|COPY) /im;
const LARGE_BYTES = 64 * 1024;

/** @param path One character for each byte. */
export async function holdsData(workTree: string, path: string): Promise<boolean> {
  // A backup is whatever its original is.
  const name = path.replace(/(?:\.(?:bak|old|orig)|~)$/i, '');
  if (DATA_NAME.test(name) || (isData(name) && !TEST_SNAPSHOT.test(name))) return true;
  const isSql = /\.sql$/i.test(name);
  if ((isSourceCode(name) && !isSql) || isLockFile(name) || isConfiguration(name) || steersReviews(name)) return false;

  const start = await readStart(Buffer.concat([Buffer.from(`${workTree}/`), Buffer.from(path, 'latin1')]));
  if ((EITHER.test(name) || !/\.[^/]*$/.test(name)) && DUMP_START.test(start.slice(0, 300))) return true;
  if (!EITHER.test(name)) return false;
  const isSuspect = start.length === LARGE_BYTES || NAMED_AS_EXPORT.test(name);
  return isSuspect && (!isSql || SQL_ROWS.test(start));
}

/** Empty for a link, and for a file that is gone or may not be read. */
async function readStart(location: Buffer): Promise<string> {
  const stats = await lstat(location).catch(() => undefined);
  const file = stats?.isFile() && (await open(location).catch(() => undefined));
  if (!file) return '';
  try {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(LARGE_BYTES), 0, LARGE_BYTES, 0);
    return buffer.toString('latin1', 0, bytesRead);
  } finally {
    await file.close();
  }
}
