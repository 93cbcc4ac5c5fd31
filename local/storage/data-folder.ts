import { join } from 'node:path';

export type DataFolder = Record<'database' | 'blobs' | 'locks' | 'reserve' | 'sweepStamp' | 'faultLog', string>;

export function dataFolder(home: string): DataFolder {
  return {
    database: join(home, 'winnow.db'),
    blobs: join(home, 'blobs'),
    locks: join(home, 'locks'),
    reserve: join(home, 'reserve'),
    sweepStamp: join(home, 'last-expiry'),
    faultLog: join(home, 'faults.log'),
  };
}
