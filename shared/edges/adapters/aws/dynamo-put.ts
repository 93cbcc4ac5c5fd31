import { type DynamoDBClient, PutItemCommand } from '@aws-sdk/client-dynamodb';
import * as z from 'zod';
import type { RowWrite } from '../../../contracts/ports/ports.ts';
import { errorName } from '../../../core/base/errors.ts';
import { randomId } from '../../../core/base/hash.ts';
import { toItem } from './dynamo-item.ts';

/** `doubtful`: the condition failed on a retry, after an attempt that may have landed. */
export type PutOutcome = 'written' | 'refused' | 'doubtful';

const Rejected = z.object({ $metadata: z.object({ httpStatusCode: z.int().min(400).max(499) }) });

export async function putIfVersion(
  client: DynamoDBClient,
  tableName: string,
  row: RowWrite,
  ifVersion: number,
): Promise<PutOutcome> {
  const token = { S: randomId(24) };
  const isNew = ifVersion === 0;
  const command = new PutItemCommand({
    TableName: tableName,
    Item: { ...toItem(row, ifVersion + 1), writeToken: token },
    // The token lets the SDK's retry succeed over its own first attempt, whose reply was lost.
    ConditionExpression: `${isNew ? 'attribute_not_exists(#version)' : '#version = :version'} OR writeToken = :token`,
    ExpressionAttributeNames: { '#version': 'version' },
    ExpressionAttributeValues: { ':token': token, ...(!isNew && { ':version': { N: String(ifVersion) } }) },
  });

  let mayHaveLanded = false;
  command.middlewareStack.add(
    (next) => (args) =>
      next(args).catch((error: unknown) => {
        mayHaveLanded ||= !Rejected.safeParse(error).success;
        throw error;
      }),
    // Inside the SDK's retry loop, so that it sees each attempt.
    { step: 'finalizeRequest', priority: 'low' },
  );

  try {
    await client.send(command);
    return 'written';
  } catch (error) {
    if (errorName(error) !== 'ConditionalCheckFailedException') throw error;
    return mayHaveLanded ? 'doubtful' : 'refused';
  }
}
