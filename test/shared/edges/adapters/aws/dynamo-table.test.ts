import { DynamoDBClient, GetItemCommand } from '@aws-sdk/client-dynamodb';
import { jest } from '@jest/globals';
import { queryAll } from '../../../../../shared/contracts/ports/query-all.ts';
import { CLIENT_CONFIG } from '../../../../../shared/edges/adapters/aws/client-config.ts';
import { openDynamoTable } from '../../../../../shared/edges/adapters/aws/dynamo-table.ts';
import { tableContract } from '../../../../support/contracts/table-contract.ts';
import { startDynamo } from './memory-dynamo.ts';
import { awsError, useDummyAccount } from './support.ts';

let dynamo: Awaited<ReturnType<typeof startDynamo>>;
beforeAll(async () => {
  useDummyAccount();
  dynamo = await startDynamo();
});
afterAll(() => dynamo.stop());

tableContract('DynamoDB', async () => openDynamoTable(await dynamo.createTable()));

describe('what only DynamoDB does', () => {
  const key = { pk: 'p', sk: 's' };
  let name: string;
  let rival: ReturnType<typeof openDynamoTable>;
  beforeEach(async () => {
    name = await dynamo.createTable();
    rival = openDynamoTable(name);
    // Takes the jittered pauses out of retries.
    jest.spyOn(Math, 'random').mockReturnValue(0);
  });
  afterEach(() => jest.restoreAllMocks());

  /** A table whose first attempts, the SDK's retries included, each go through the next of these functions. */
  function tableMeeting(...mishaps) {
    const client = new DynamoDBClient(CLIENT_CONFIG);
    client.middlewareStack.add((next) => (args) => mishaps.shift()?.(() => next(args), args.input) ?? next(args), {
      step: 'deserialize',
      priority: 'high',
    });
    return openDynamoTable(name, client);
  }
  const reset = () => Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' });
  const throttled = () => Promise.reject(awsError('ProvisionedThroughputExceededException'));

  test.each([0, 1])('a put over version %i whose reply was lost still counts as written', async (version) => {
    if (version) await rival.put({ ...key, data: 'old' }, 0);
    const table = tableMeeting((send) => send().then(() => Promise.reject(reset())));
    expect(await table.put({ ...key, data: 'ours' }, version)).toBe(true);
    expect(await table.get(key)).toEqual({ ...key, version: version + 1, data: 'ours' });
  });

  test('a put that never arrived loses to a rival', async () => {
    const table = tableMeeting(() => rival.put({ ...key, data: 'theirs' }, 0).then(() => Promise.reject(reset())));
    expect(await table.put({ ...key, data: 'ours' }, 0)).toBe(false);
  });

  test('a put that landed unseen and was built upon throws, rather than invite a repeat', async () => {
    const table = tableMeeting(async (send) => {
      await send();
      await rival.put({ ...key, data: 'ours and theirs' }, 1);
      throw reset();
    });
    await expect(table.put({ ...key, data: 'ours' }, 0)).rejects.toThrow('was lost');
  });

  test('a throttled put is retried, and is known not to have landed', async () => {
    expect(await tableMeeting(throttled, throttled, throttled).put({ ...key, data: 1 }, 0)).toBe(true);
    await rival.put({ ...key, data: 2 }, 1);
    expect(await tableMeeting(throttled).put({ ...key, data: 3 }, 0)).toBe(false);
  });

  test('unprocessed deletes are sent again, but not for ever', async () => {
    const unprocessed = async (_, { RequestItems }) => ({
      response: {},
      output: { $metadata: {}, UnprocessedItems: RequestItems },
    });
    await rival.put({ ...key, data: 1 }, 0);
    await expect(tableMeeting(...Array(20).fill(unprocessed)).delete([key])).rejects.toThrow('1 rows undeleted');
    await tableMeeting(unprocessed, unprocessed).delete([key]);
    expect(await rival.get(key)).toBeUndefined();
  });

  test('a listing goes on past the 1 MB page', async () => {
    const sortKeys = ['a', 'b', 'c', 'd', 'e'];
    for (const sk of sortKeys) await rival.put({ pk: 'p', sk, data: 'x'.repeat(370_000) }, 0);
    expect((await rival.query({ pk: 'p' })).rows.length).toBeLessThan(sortKeys.length);
    expect((await queryAll(rival, { pk: 'p' })).map((row) => row.sk)).toEqual(sortKeys);
  });

  test('reads of the table are consistent', async () => {
    const asked = [];
    const note = (send, input) => asked.push(input.ConsistentRead) && send();
    const table = tableMeeting(note, note);
    await Promise.all([table.get(key), table.query({ pk: 'p' })]);
    expect(asked).toEqual([true, true]);
  });

  test('a key that no row can have is missing, not an error', async () => {
    const pk = 'x'.repeat(3000);
    expect(await rival.get({ pk, sk: 's' })).toBeUndefined();
    expect((await rival.query({ pk })).rows).toEqual([]);
  });

  test('an item has the attributes that the indexes and the time to live are declared on', async () => {
    await rival.put({ ...key, data: { a: 1 }, indexes: { repo: { pk: 'r', sk: 't' } }, expiresAt: 4e12 + 1 }, 0);
    const { Item } = await dynamo.client.send(
      new GetItemCommand({ TableName: name, Key: { pk: { S: 'p' }, sk: { S: 's' } } }),
    );
    expect(Item).toMatchObject({
      data: { S: '{"a":1}' },
      repoPk: { S: 'r' },
      repoSk: { S: 't' },
      expiresAt: { N: '4000000001' },
    });
  });
});
