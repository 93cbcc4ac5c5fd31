import * as z from 'zod';
import type { CreatedKey } from '../../contracts/api/admin.ts';
import type { Table } from '../../contracts/ports/ports.ts';
import { queryAll } from '../../contracts/ports/query-all.ts';
import { decodeStored, StoredRow } from '../../contracts/ports/stored-row.ts';
import { digest, isSameSecret, randomId } from '../../core/base/hash.ts';
import { ApiKey } from '../../core/review/api-key.ts';

const StoredKey = z.object({ key: ApiKey, tokenHash: z.string() });
type StoredKey = z.infer<typeof StoredKey>;

const TOKEN = /^wnw_([0-9a-f]{12})_[0-9a-f]{48}$/;

/** A token is random, so a fast hash is enough. */
function hashToken(token: string): string {
  return digest(token, 64);
}

export class KeyStore {
  constructor(private readonly table: Table) {}

  async create(request: Pick<ApiKey, 'name' | 'role' | 'repos'>): Promise<CreatedKey> {
    const key = { id: randomId(), ...request, createdAt: new Date().toISOString(), revokedAt: null };
    const token = `wnw_${key.id}_${randomId(48)}`;
    await this.row(key.id).create({ key, tokenHash: hashToken(token) });
    return { ...key, token };
  }

  /** Undefined for a token that is unknown or revoked. */
  async authenticate(token: string): Promise<ApiKey | undefined> {
    const id = TOKEN.exec(token)?.[1];
    const stored = id ? await this.row(id).read() : undefined;
    return stored?.key.revokedAt === null && isSameSecret(hashToken(token), stored.tokenHash) ? stored.key : undefined;
  }

  async get(id: string): Promise<ApiKey | undefined> {
    return (await this.row(id).read())?.key;
  }

  /** Oldest first, revoked ones too. */
  async list(): Promise<ApiKey[]> {
    const rows = await queryAll(this.table, { index: 'recent', pk: 'keys' });
    return rows.map(({ data }) => decodeStored(StoredKey, data).key);
  }

  async revoke(key: ApiKey): Promise<ApiKey> {
    const revoked = { ...key, revokedAt: key.revokedAt ?? new Date().toISOString() };
    await this.row(key.id).update((stored) => stored && { ...stored, key: revoked });
    return revoked;
  }

  private row(id: string): StoredRow<StoredKey> {
    return new StoredRow(this.table, { pk: `key#${id}`, sk: 'key' }, StoredKey, ({ key }) => ({
      indexes: { recent: { pk: 'keys', sk: `${key.createdAt}#${id}` } },
    }));
  }
}
