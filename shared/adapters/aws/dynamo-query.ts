import type { QueryCommandInput } from '@aws-sdk/client-dynamodb';
import * as z from 'zod';
import { WinnowError } from '../../errors.ts';
import { digest } from '../../hash.ts';
import type { TableQuery } from '../../store/ports.ts';
import { type Item, isStorable, keyAttributes, toKey } from './dynamo-item.ts';

/** The query's fingerprint, then the last row's sort key in this listing, and its own key. */
const Cursor = z.tuple([z.string(), z.string(), z.string(), z.string()]);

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
  const fields = [fingerprint(query), last[keyAttributes(query.index).sk]?.S, last.pk?.S, last.sk?.S];
  return Buffer.from(JSON.stringify(fields)).toString('base64url');
}

/** The partition comes from the query, never the cursor, which a caller can forge. */
function startKey(query: TableQuery, cursor: string): Item {
  const [given, sort = '', pk = '', sk = ''] = decode(cursor) ?? [];
  const place = { pk: query.pk, sk: sort };
  if (given !== fingerprint(query) || !sort.startsWith(query.prefix ?? '') || ![place, { pk, sk }].every(isStorable)) {
    throw new WinnowError('invalid_request', 'The cursor does not belong to this listing. Start again without it.');
  }
  return { ...toKey({ pk, sk }), ...toKey(place, query.index) };
}

function decode(cursor: string): z.infer<typeof Cursor> | undefined {
  try {
    return Cursor.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    return undefined;
  }
}

function fingerprint({ index, pk, prefix = '', descending = false }: TableQuery): string {
  return digest([index, pk, prefix, descending], 8);
}
