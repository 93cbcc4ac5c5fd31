import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { encodeArchive } from '../../shared/core/snapshot/archive-format.ts';
import { openHarness, REPO } from '../support/harness.ts';
import { patchAdding } from '../support/patches.ts';

const FLAWED = patchAdding({ 'a.ts': 'BUG();\n' });
const refusal = { code: 'newer_format', message: expect.stringContaining('Upgrade Winnow') };

/** Makes the rows of a kind newer, and returns a check that they are still as it left them. */
function makeNewer(home, kind) {
  const db = new Database(join(home, 'winnow.db'), { timeout: 5000 });
  db.exec(`UPDATE records SET data = json_set(data, '$.format', 99) WHERE pk LIKE '${kind}#%'`);
  const rows = () => db.prepare(`SELECT * FROM records WHERE pk LIKE '${kind}#%'`).all();
  const before = rows();
  expect(before.length).toBeGreaterThan(0);
  return () => expect(rows()).toEqual(before);
}

const resultFile = (home) =>
  join(
    home,
    'blobs',
    readdirSync(join(home, 'blobs'), { recursive: true }).find((path) => /^results.*@blob$/.test(path)),
  );

test('a newer review is refused by all that reads or changes it', async () => {
  const { review, submit, client, home } = await openHarness();
  const { id } = await review(FLAWED);
  const expectUntouched = makeNewer(home, 'review');
  const attempts = [
    () => client.list(),
    () => client.inbox(),
    () => submit(FLAWED),
    ...['get', 'iterations', 'issues', 'files', 'diff', 'resubmit', 'cancel', 'delete'].map(
      (act) => () => client[act](id),
    ),
    () => client.approve(id, { reason: 'Fine' }),
  ];
  for (const attempt of attempts) await expect(attempt()).rejects.toMatchObject(refusal);
  expectUntouched();
});

test.each(['cache', 'spend', 'past', 'memory'])(
  'a review that needs a newer %s row fails and says so',
  async (kind) => {
    const { review, client, home } = await openHarness();
    await client.remember(REPO, { kind: 'principle', text: 'Be kind' });
    await review(FLAWED);
    const expectUntouched = makeNewer(home, kind);
    const next = await review(FLAWED + patchAdding({ 'b.ts': 'BUG(b);\n' }), { branch: 'other' });
    expect(next).toMatchObject({ state: 'cancelled', error: refusal });
    expectUntouched();
  },
);

test.each([
  ['newer', '{"format":99,"value":{}}', refusal],
  ['damaged', '', { code: 'damaged_record' }],
])('a %s result is refused, and is not built on', async (_, content, error) => {
  const { home, ...writer } = await openHarness();
  const { id } = await writer.review(FLAWED);
  writeFileSync(resultFile(home), content);
  // The first runtime still holds the result in memory.
  const { review, client } = await openHarness({ env: { WINNOW_HOME: home } });
  for (const act of ['get', 'issues', 'files']) await expect(client[act](id)).rejects.toMatchObject(error);
  expect(await review(FLAWED)).toMatchObject({ state: 'cancelled', error });
  expect(readFileSync(resultFile(home), 'utf8')).toBe(content);
});

test('a newer archive is refused before any call', async () => {
  const { client, ended, api } = await openHarness();
  const archive = encodeArchive([]);
  archive.writeUInt32BE(99, 'WINNOWSN'.length);
  const [patch, id] = [await client.upload(REPO, Buffer.from(FLAWED)), await client.upload(REPO, archive)];
  const source = { kind: 'upload', patch, snapshot: { id, format: 'archive' } };
  const { state, error } = await ended(await client.submit({ repo: REPO, source }));
  expect([state, error.message, api.calls]).toEqual(['cancelled', expect.stringContaining('format 99'), []]);
});
