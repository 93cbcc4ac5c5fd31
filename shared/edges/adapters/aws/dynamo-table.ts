import { setTimeout as delay } from 'node:timers/promises';
import {
  BatchWriteItemCommand,
  DynamoDBClient,
  GetItemCommand,
  QueryCommand,
  type WriteRequest,
} from '@aws-sdk/client-dynamodb';
import type { Key, Row, Table } from '../../../contracts/ports/ports.ts';
import { isStorable } from '../../../contracts/ports/storable.ts';
import { WinnowError } from '../../../core/base/errors.ts';
import { CLIENT_CONFIG } from './client-config.ts';
import { toKey, toRow } from './dynamo-item.ts';
import { putIfVersion } from './dynamo-put.ts';
import { cursorAfter, queryInput } from './dynamo-query.ts';

const MAX_PAGE_ROWS = 1000;
const MAX_BATCH_WRITES = 25;
const MAX_STALLED_BATCHES = 8;
const FIRST_PAUSE_MS = 25;

export function openDynamoTable(tableName: string, client: DynamoDBClient = new DynamoDBClient(CLIENT_CONFIG)): Table {
  async function get(key: Key): Promise<Row | undefined> {
    // DynamoDB calls such a key an error, and it may come from a request's path.
    if (!isStorable(key)) return undefined;
    const { Item } = await client.send(
      new GetItemCommand({ TableName: tableName, Key: toKey(key), ConsistentRead: true }),
    );
    return Item && toRow(Item);
  }

  /** A throttled batch succeeds in part, and the SDK leaves the rest to us. */
  async function writeBatch(requests: WriteRequest[], stalls = 0): Promise<void> {
    const reply = await client.send(new BatchWriteItemCommand({ RequestItems: { [tableName]: requests } }));
    const left = reply.UnprocessedItems?.[tableName] ?? [];
    if (left.length === 0) return;
    if (stalls === MAX_STALLED_BATCHES) throw new Error(`DynamoDB keeps leaving ${left.length} rows undeleted.`);
    await delay(Math.random() * FIRST_PAUSE_MS * 2 ** stalls);
    return writeBatch(left, left.length < requests.length ? stalls : stalls + 1);
  }

  return {
    get,

    async query(query) {
      const limit = Math.min(query.limit ?? MAX_PAGE_ROWS, MAX_PAGE_ROWS);
      if (!Number.isInteger(limit) || limit < 1) {
        throw new WinnowError('invalid_request', `The limit must be a whole number of 1 or more, not ${limit}.`);
      }
      const input = queryInput(query);
      if (!isStorable({ pk: query.pk, sk: query.prefix || '-' })) return { rows: [], cursor: undefined };
      // One row more shows whether a full page is the last.
      const { Items = [], LastEvaluatedKey } = await client.send(
        new QueryCommand({ TableName: tableName, ...input, Limit: limit + 1 }),
      );
      const last = Items.length > limit ? Items[limit - 1] : LastEvaluatedKey;
      return { rows: Items.slice(0, limit).map(toRow), cursor: last && cursorAfter(query, last) };
    },

    async put(row, ifVersion) {
      const outcome = await putIfVersion(client, tableName, row, ifVersion);
      if (outcome !== 'doubtful') return outcome === 'written';
      // If the version that we meant to write is there, it is a rival's. A later one may have been built on ours,
      // and false would have the caller apply its change twice.
      if (((await get(row))?.version ?? 0) <= ifVersion + 1) return false;
      throw new Error(`DynamoDB's reply to a write of ${row.pk} ${row.sk} was lost, and the row has changed since.`);
    },

    async delete(keys) {
      // A batch that names a key twice is refused.
      const distinct = new Map(keys.filter(isStorable).map((key) => [JSON.stringify([key.pk, key.sk]), key]));
      const requests = [...distinct.values()].map((key) => ({ DeleteRequest: { Key: toKey(key) } }));
      for (let at = 0; at < requests.length; at += MAX_BATCH_WRITES) {
        await writeBatch(requests.slice(at, at + MAX_BATCH_WRITES));
      }
    },
  };
}
