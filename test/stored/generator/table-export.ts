// What the DynamoDB and S3 adapters write, in the JSON lines of DynamoDB's own export.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { paginateScan } from '@aws-sdk/client-dynamodb';
import { openRuntime } from '../../../local/runtime/runtime.ts';
import { scratchDir } from '../../support/scratch.ts';
import { startCloudStorage } from '../cloud-storage.ts';
import { ADMIN_KEY, startStandIns } from './stand-ins.ts';
import { playStory } from './story.ts';

export async function makeTableExport(target: string) {
  const standIns = await startStandIns();
  const { adapt, client, tableName, objects } = await startCloudStorage();
  const runtime = openRuntime({ env: { ...standIns.env, WINNOW_HOME: scratchDir() }, serverKey: ADMIN_KEY, adapt });
  const expected = await playStory({ baseUrl: 'http://embedded', fetch: runtime.fetch }, standIns);

  const items = [];
  for await (const { Items } of paginateScan({ client }, { TableName: tableName })) items.push(...Items);
  const write = (name, lines) =>
    writeFileSync(join(target, name), lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  write(
    'table.jsonl',
    items.map((Item) => ({ Item })),
  );
  write(
    'bucket.jsonl',
    [...objects].map(([key, bytes]) => ({ key, base64: bytes.toString('base64') })),
  );
  return expected;
}
