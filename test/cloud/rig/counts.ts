// What a review is billed for, from the calls that it made.
import { toItem, toKey } from '../../../shared/edges/adapters/aws/dynamo-item.ts';
import { describeDynamoCall } from './dynamo-calls.ts';

const sum = (items, field) => items.reduce((total, item) => total + (item[field] ?? 0), 0);
export const largest = (items, field) => items.reduce((most, item) => Math.max(most, item[field] ?? 0), 0);

export function tally({ states, calls }) {
  const count = (...operations) => calls.filter(({ operation }) => operations.includes(operation)).length;
  return {
    // No state was retried, and the start and the end may each be billed as one more.
    'state transitions': states.length + 2,
    'DynamoDB reads': count('GetItem', 'Query'),
    'DynamoDB read units': sum(calls, 'reads'),
    'DynamoDB writes': count('PutItem', 'BatchWriteItem'),
    'DynamoDB write units': sum(calls, 'writes'),
    'S3 PUT and LIST requests': count('PutObject', 'ListObjectsV2'),
    'S3 GET and HEAD requests': count('GetObject', 'HeadObject'),
    'bytes put in S3': sum(calls, 'storedBytes'),
    'largest item, in bytes': largest(calls, 'itemBytes'),
  };
}

/** Wraps the local table and blobs, adding to `calls` what the AWS adapters would send for each use. */
export function countingStorage({ table, blobs }, calls) {
  function dynamo(operation, input, reply = {}) {
    const request = { operation, input: { TableName: 'local', ConsistentRead: true, ...input } };
    calls.push({ operation, ...describeDynamoCall(request, { body: JSON.stringify(reply) }) });
  }
  const s3 = (operation, method) => (key, bytes) => {
    calls.push({ operation, storedBytes: bytes?.length });
    return blobs[method](key, bytes);
  };
  return {
    table: {
      async get(key) {
        const row = await table.get(key);
        dynamo('GetItem', { Key: toKey(key) }, { Item: row && toItem(row, row.version) });
        return row;
      },
      put(row, ifVersion) {
        dynamo('PutItem', { Item: toItem(row, ifVersion + 1) });
        return table.put(row, ifVersion);
      },
      query(query) {
        calls.push({ operation: 'Query', reads: 1 });
        return table.query(query);
      },
      delete(keys) {
        calls.push({ operation: 'BatchWriteItem', writes: keys.length });
        return table.delete(keys);
      },
    },
    blobs: {
      get: s3('GetObject', 'get'),
      has: s3('HeadObject', 'has'),
      put: s3('PutObject', 'put'),
      delete: s3('ListObjectsV2', 'delete'),
    },
  };
}
