import { CreateTableCommand, DescribeTableCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import dynalite from 'dynalite';
import { INDEX_NAMES } from '../../../../../shared/contracts/ports/ports.ts';
import { close, listen } from './support.ts';

const keySchema = (pk, sk) => [
  { AttributeName: pk, KeyType: 'HASH' },
  { AttributeName: sk, KeyType: 'RANGE' },
];

/** Starts dynalite, and points the SDK at it. */
export async function startDynamo() {
  const server = dynalite({ createTableMs: 0 });
  process.env.AWS_ENDPOINT_URL_DYNAMODB = await listen(server);
  const client = new DynamoDBClient();
  let tables = 0;

  async function createTable() {
    const TableName = `winnow-${++tables}`;
    const keys = ['pk', 'sk', ...INDEX_NAMES.flatMap((name) => [`${name}Pk`, `${name}Sk`])];
    await client.send(
      new CreateTableCommand({
        TableName,
        BillingMode: 'PAY_PER_REQUEST',
        AttributeDefinitions: keys.map((AttributeName) => ({ AttributeName, AttributeType: 'S' })),
        KeySchema: keySchema('pk', 'sk'),
        GlobalSecondaryIndexes: INDEX_NAMES.map((name) => ({
          IndexName: name,
          KeySchema: keySchema(`${name}Pk`, `${name}Sk`),
          Projection: { ProjectionType: 'ALL' },
        })),
      }),
    );
    for (;;) {
      const { Table } = await client.send(new DescribeTableCommand({ TableName }));
      if (Table.TableStatus === 'ACTIVE') return TableName;
    }
  }

  return { client, createTable, stop: () => close(server) };
}
