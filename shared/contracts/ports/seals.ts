import { createHmac } from 'node:crypto';
import * as z from 'zod';
import { randomId } from '../../core/base/hash.ts';
import { once } from '../../core/base/once.ts';
import { repoKey } from './blob-keys.ts';
import type { Table } from './ports.ts';
import { StoredRow } from './stored-row.ts';

/**
 * Hashes with a key that no report, export or API answer holds, so that nobody can test a guess at a masked value.
 * @param givenKey Stands in for the repository's own key where the data folder does not last, as in CI.
 */
export function sealer(table: Table, repo: string, givenKey: string | undefined): (value: unknown) => Promise<string> {
  const row = new StoredRow(table, { pk: `seal#${repoKey(repo)}`, sk: 'key' }, z.string());
  const key = once(async () => givenKey ?? row.create(randomId(64)));
  return async (value) =>
    createHmac('sha256', await key())
      .update(JSON.stringify(value))
      .digest('hex')
      .slice(0, 32);
}
