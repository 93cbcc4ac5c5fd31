// What a DynamoDB call needs from IAM, and the request units that it is billed.
import { INDEX_NAMES } from '../../../shared/contracts/ports/ports.ts';
import { arnOf } from './names.ts';

/** An item's size is that of its names and values. */
function sizeOf(item = {}) {
  return Object.entries(item).reduce((sum, [name, typed]) => {
    const [value] = Object.values(typed);
    return sum + Buffer.byteLength(name + (typeof value === 'string' ? value : JSON.stringify(value)));
  }, 0);
}

const readUnits = (bytes, consistent) => Math.max(1, Math.ceil(bytes / 4096)) / (consistent ? 1 : 2);

/** The table's write, and one of the same size for each index that holds the item. */
function writeUnits(item) {
  const indexes = INDEX_NAMES.filter((index) => Object.keys(item).some((name) => name.startsWith(index)));
  return Math.ceil(sizeOf(item) / 1024) * (1 + indexes.length);
}

function queriedPartition({ KeyConditionExpression, ExpressionAttributeValues }) {
  return ExpressionAttributeValues[/=\s*(:\w+)/.exec(KeyConditionExpression)[1]];
}

/** A delete is counted as one unit, since the size of what it removes is not on the wire. */
const OPERATIONS = {
  GetItem: ({ Key, ConsistentRead }, { Item }) => ({ keys: [Key.pk], reads: readUnits(sizeOf(Item), ConsistentRead) }),
  PutItem: ({ Item }) => ({ keys: [Item.pk], writes: writeUnits(Item), itemBytes: sizeOf(Item) }),
  DeleteItem: ({ Key }) => ({ keys: [Key.pk], writes: 1 }),
  Query(input, { Items = [] }) {
    const bytes = Items.reduce((sum, item) => sum + sizeOf(item), 0);
    return { keys: [queriedPartition(input)], reads: readUnits(bytes, input.ConsistentRead) };
  },
  BatchWriteItem({ RequestItems }) {
    const requests = Object.values(RequestItems).flat();
    return { keys: requests.map(({ DeleteRequest }) => DeleteRequest.Key.pk), writes: requests.length };
  },
};

export function describeDynamoCall({ operation, input }, reply) {
  if (!OPERATIONS[operation]) throw new Error(`The rig does not know DynamoDB's ${operation}.`);
  const { keys, ...units } = OPERATIONS[operation](input, JSON.parse(reply.body));
  const table = input.TableName ?? Object.keys(input.RequestItems)[0];
  const resource = arnOf('dynamodb', `table/${table}${input.IndexName ? `/index/${input.IndexName}` : ''}`);
  const context = { 'dynamodb:LeadingKeys': keys.map(({ S }) => S) };
  return { ...units, needs: [{ action: `dynamodb:${operation}`, resource, context }] };
}
