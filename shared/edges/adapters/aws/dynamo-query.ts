import type { QueryCommandInput } from '@aws-sdk/client-dynamodb';
import { decodeCursor, encodeCursor, foreignCursor } from '../../../contracts/ports/cursor.ts';
import type { TableQuery } from '../../../contracts/ports/ports.ts';
import { isStorable } from '../../../contracts/ports/storable.ts';
import { type Item, keyAttributes, toKey } from './dynamo-item.ts';

export function queryInput(query: TableQuery): Omit<QueryCommandInput, 'TableName'> {
  const { index, pk, prefix, descending, cursor } = query;
  const names = keyAttributes(index);
  return {
    // A global index refuses consistent reads.
    ...(index ? { IndexName: index } : { ConsistentRead: true }),
    KeyConditionExpression: prefix ? '#pk = :pk AND begins_with(#sk, :prefix)' : '#pk = :pk',
    ExpressionAttributeNames: { '#pk': names.pk, ...(prefix && { '#sk': names.sk }) },
    ExpressionAttributeValues: { ':pk': { S: pk }, ...(prefix && { ':prefix': { S: prefix } }) },
    ScanIndexForward: !descending,
    ExclusiveStartKey: cursor === undefined ? undefined : startKey(query, cursor),
  };
}

export function cursorAfter(query: TableQuery, last: Item): string {
  const text = (name: string): string => last[name]?.S ?? '';
  return encodeCursor(query, { sort: text(keyAttributes(query.index).sk), pk: text('pk'), sk: text('sk') });
}

/** The partition comes from the query, never the cursor, which a caller can forge. */
function startKey(query: TableQuery, cursor: string): Item {
  const { sort, pk, sk } = decodeCursor(query, cursor);
  const place = { pk: query.pk, sk: sort };
  if (![place, { pk, sk }].every(isStorable)) throw foreignCursor();
  return { ...toKey({ pk, sk }), ...toKey(place, query.index) };
}
