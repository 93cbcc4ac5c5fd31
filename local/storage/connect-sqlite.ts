// libsql is the one package that is not bundled. It is loaded here, on first use, so that a failure can be explained.
import { createRequire } from 'node:module';
import type Database from 'libsql';
import { messageOf, WinnowError } from '../../shared/core/base/errors.ts';

export function connectSqlite(file: string, options: Database.Options): Database.Database {
  const Sqlite = loadLibrary();
  return new Sqlite(file, options);
}

/** Its binary is an optional dependency, which npm skips in silence. */
function loadLibrary(): typeof Database {
  try {
    return createRequire(import.meta.url)('libsql');
  } catch (cause) {
    const [reason] = messageOf(cause).split('\n');
    throw new WinnowError(
      'storage_unavailable',
      `The database library did not load on ${process.platform}-${process.arch}: ${reason}. ` +
        'Install Winnow again on this machine, without --omit=optional.',
      { cause },
    );
  }
}
