// Every version must open the data that earlier ones stored. When this fails, mend the product, never the fixture.
import { cpSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PutItemCommand } from '@aws-sdk/client-dynamodb';
import { afterEach, jest } from '@jest/globals';
import { STORAGE_FORMAT } from '../../shared/contracts/ports/stored-row.ts';
import { PastIssueStore } from '../../shared/pipeline/memory/past-issues.ts';
import * as prompts from '../../shared/pipeline/reviewer/prompts.ts';
import { scratchDir } from '../support/scratch.ts';
import { startCloudStorage } from './cloud-storage.ts';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const FORMATS = readdirSync(HERE).filter((name) => name.startsWith('format-'));
const readLines = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const expectedOf = (format, side) => JSON.parse(readFileSync(join(HERE, format, side, 'expected.json'), 'utf8'));
const { promptVersion } = expectedOf(`format-${STORAGE_FORMAT}`, 'local');

// New prompts rightly miss the cache, and would hide an entry that can no longer be found or read.
jest.unstable_mockModule('../../shared/pipeline/reviewer/prompts.ts', () => ({
  ...prompts,
  PROMPT_VERSION: promptVersion,
}));
const { openHarness } = await import('../support/harness.ts');

const stops = [];
afterEach(async () => {
  jest.useRealTimers();
  for (const stop of stops.splice(0).reverse()) await stop();
});

const RESTORE = {
  local(dir, recordedAt) {
    const home = scratchDir();
    cpSync(join(dir, 'home'), home, { recursive: true });
    for (const path of readdirSync(home, { recursive: true }))
      utimesSync(join(home, path), recordedAt / 1000, recordedAt / 1000);
    return { env: { WINNOW_HOME: home } };
  },
  async cloud(dir) {
    const { adapt, client, tableName, objects, stop } = await startCloudStorage();
    stops.push(stop);
    const items = readLines(join(dir, 'table.jsonl'));
    await Promise.all(items.map(({ Item }) => client.send(new PutItemCommand({ TableName: tableName, Item }))));
    for (const { key, base64 } of readLines(join(dir, 'bucket.jsonl'))) objects.set(key, Buffer.from(base64, 'base64'));
    return { adapt };
  },
};

test('the current format has a fixture', () => expect(FORMATS).toContain(`format-${STORAGE_FORMAT}`));

/** Only the date is changed: to a minute after the recording, so that nothing has expired. */
function returnTo(recordedAt) {
  const doNotFake = ['hrtime', 'nextTick', 'performance', 'queueMicrotask'].concat(
    ['Immediate', 'Interval', 'Timeout'].flatMap((kind) => [`set${kind}`, `clear${kind}`]),
  );
  jest.useFakeTimers({ now: recordedAt + 60_000, doNotFake, advanceTimers: true });
}

describe.each(FORMATS)('%s', (format) => {
  test.each(['local', 'cloud'])('%s data reads as it did, and work goes on with it', async (side) => {
    const { recordedAt, policy, tokens, answers, unfinished, rounds, repeated, deleted, ...made } = expectedOf(
      format,
      side,
    );
    const { env, adapt } = await RESTORE[side](join(HERE, format, side), recordedAt);
    returnTo(recordedAt);
    const harness = await openHarness({ env: { ...policy, ...env }, adapt, serverKey: tokens.admin });
    const { http, client, ended, callsTo, services, faults } = harness;

    for (const [path, body] of Object.entries(answers)) {
      expect({ path, ...(await http('GET', path)) }).toMatchObject({ path, status: 200, body });
    }
    const statusWith = async (token) => (await http('GET', `/v1/reviews/${rounds.id}`, { token })).status;
    expect([await statusWith(tokens.valid), await statusWith(tokens.revoked)]).toEqual([200, 401]);
    expect((await http('GET', `/v1/reviews/${deleted}`)).status).toBe(404);
    expect((await http('DELETE', `/v1/reviews/${deleted}`)).status).toBe(404);
    const { headers, body } = repeated.request;
    const repeat = await http('POST', '/v1/reviews', { headers, body: JSON.parse(body) });
    expect(repeat.body).toMatchObject({ id: repeated.id, iteration: 1 });
    expect(await new PastIssueStore(services.table, rounds.repo).of(rounds.id)).toContainEqual(
      expect.objectContaining({ id: rounds.dismissedIssue }),
    );
    for (const id of Object.keys(unfinished)) {
      expect(await client.get(id)).toMatchObject({ state: 'cancelled', error: { code: 'interrupted' } });
    }

    const before = answers[`/v1/reviews/${rounds.id}`];
    const after = await ended(await client.resubmit(rounds.id, { model: rounds.model }));
    const statuses = ({ result }) => Object.fromEntries(result.issues.map(({ id, status }) => [id, status]));
    expect(after).toMatchObject({ state: before.state, iteration: before.iteration + 1 });
    expect(statuses(before)).toMatchObject(statuses(after));
    expect(statuses(after)[rounds.dismissedIssue]).toBe('dismissed');
    expect(after.result.openIssues).toBe(before.result.openIssues);
    if (made.promptVersion === promptVersion) expect(callsTo('read')).toEqual([]);

    const queued = Object.keys(unfinished).find((id) => unfinished[id] === 'pending_review');
    expect(await ended(await client.resubmit(queued))).toMatchObject({ state: 'approved' });
    await harness.close();
    expect(faults).toEqual([]);
  });
});
