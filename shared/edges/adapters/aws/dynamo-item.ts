import type { AttributeValue } from '@aws-sdk/client-dynamodb';
import * as z from 'zod';
import { INDEX_NAMES, type IndexName, type Key, type Row, type RowWrite } from '../../../contracts/ports/ports.ts';
import { checkedRowData } from '../../../contracts/ports/storable.ts';

export type Item = Record<string, AttributeValue>;

const Text = z.object({ S: z.string() });
const StoredItem = z.object({ pk: Text, sk: Text, version: z.object({ N: z.string() }), data: Text });

/** The names of the attributes that hold the table's key, or an index's. */
export function keyAttributes(index?: IndexName): Key {
  return index ? { pk: `${index}Pk`, sk: `${index}Sk` } : { pk: 'pk', sk: 'sk' };
}

export function toKey(key: Key, index?: IndexName): Item {
  const names = keyAttributes(index);
  return { [names.pk]: { S: key.pk }, [names.sk]: { S: key.sk } };
}

export function toItem(row: RowWrite, version: number): Item {
  const data = checkedRowData(row);
  const item: Item = { ...toKey(row), version: { N: String(version) }, data: { S: data } };
  for (const index of INDEX_NAMES) {
    const key = row.indexes?.[index];
    if (key) Object.assign(item, toKey(key, index));
  }
  if (row.expiresAt !== undefined) item.expiresAt = { N: String(Math.ceil(row.expiresAt / 1000)) };
  return item;
}

export function toRow(item: Item): Row {
  const { pk, sk, version, data } = StoredItem.parse(item);
  return { pk: pk.S, sk: sk.S, version: Number(version.N), data: JSON.parse(data.S) };
}
