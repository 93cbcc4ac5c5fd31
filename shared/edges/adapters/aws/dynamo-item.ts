import type { AttributeValue } from '@aws-sdk/client-dynamodb';
import * as z from 'zod';
import {
  INDEX_NAMES,
  type IndexName,
  type Key,
  MAX_ROW_BYTES,
  type Row,
  type RowWrite,
} from '../../../contracts/ports/ports.ts';
import { WinnowError } from '../../../core/base/errors.ts';

export type Item = Record<string, AttributeValue>;

export const MAX_KEY_BYTES = { pk: 2048, sk: 1024 } as const;

const Text = z.object({ S: z.string() });
const StoredItem = z.object({ pk: Text, sk: Text, version: z.object({ N: z.string() }), data: Text });

/** The names of the attributes that hold the table's key, or an index's. */
export function keyAttributes(index?: IndexName): Key {
  return index ? { pk: `${index}Pk`, sk: `${index}Sk` } : { pk: 'pk', sk: 'sk' };
}

export function isStorable(key: Key): boolean {
  return (['pk', 'sk'] as const).every((part) => key[part] && Buffer.byteLength(key[part]) <= MAX_KEY_BYTES[part]);
}

export function toKey(key: Key, index?: IndexName): Item {
  const names = keyAttributes(index);
  return { [names.pk]: { S: key.pk }, [names.sk]: { S: key.sk } };
}

export function toItem(row: RowWrite, version: number): Item {
  const data = JSON.stringify(row.data) ?? 'null';
  const bytes = Buffer.byteLength(data);
  if (bytes > MAX_ROW_BYTES) {
    const record = `${row.pk} ${row.sk}`;
    throw new WinnowError('too_large', `The record ${record} is ${bytes} bytes, and the limit is ${MAX_ROW_BYTES}.`);
  }
  const item: Item = { ...toKey(checked(row)), version: { N: String(version) }, data: { S: data } };
  for (const index of INDEX_NAMES) {
    const key = row.indexes?.[index];
    if (key) Object.assign(item, toKey(checked(key), index));
  }
  if (row.expiresAt !== undefined) item.expiresAt = { N: String(Math.ceil(row.expiresAt / 1000)) };
  return item;
}

export function toRow(item: Item): Row {
  const { pk, sk, version, data } = StoredItem.parse(item);
  return { pk: pk.S, sk: sk.S, version: Number(version.N), data: JSON.parse(data.S) };
}

function checked(key: Key): Key {
  if (isStorable(key)) return key;
  const limits = `1 to ${MAX_KEY_BYTES.pk} bytes long, and its sort key 1 to ${MAX_KEY_BYTES.sk}`;
  throw new WinnowError('invalid_request', `A record's partition key must be ${limits}.`);
}
