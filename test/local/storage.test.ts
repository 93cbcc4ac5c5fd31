import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'libsql';
import { openFileBlobs } from '../../local/storage/file-blobs.ts';
import { openSqliteTable } from '../../local/storage/sqlite-table.ts';
import { blobContract } from '../support/contracts/blob-contract.ts';
import { tableContract } from '../support/contracts/table-contract.ts';
import { scratchDir } from '../support/scratch.ts';
import { bundleChild, releaseTogether, startChild } from './child-process.ts';

const newFile = () => join(scratchDir(), 'winnow.db');
const key = { pk: 'p', sk: 's' };
const failure = (code, text) => expect.objectContaining({ code, message: expect.stringContaining(text) });

tableContract('SQLite', async () => openSqliteTable(newFile()));
blobContract('A folder', async () => openFileBlobs(join(scratchDir(), 'blobs')));

test('processes that create and write the same tables at once lose nothing', async () => {
  const script = await bundleChild('table-writer');
  const files = Array.from({ length: 5 }, newFile);
  const writers = Array.from({ length: 4 }, () => startChild(script, ['50', ...files]));

  await releaseTogether(writers);

  expect(await Promise.all(writers.map((writer) => writer.exited))).toEqual([0, 0, 0, 0]);
  for (const file of files) {
    expect(await openSqliteTable(file).get({ pk: 'counter', sk: 'total' })).toMatchObject({ data: 200, version: 200 });
  }
});

test('a deleted row leaves no text on disk once the table is closed', async () => {
  const file = newFile();
  const table = openSqliteTable(file);
  const onDisk = () =>
    readdirSync(dirname(file)).some((name) => readFileSync(join(dirname(file), name)).includes('quoted'));
  await table.put({ ...key, data: 'quoted source' }, 0);
  expect(onDisk()).toBe(true);

  await table.delete([key]);
  table.close();

  expect(onDisk()).toBe(false);
});

test('a closed table refuses work', async () => {
  const table = openSqliteTable(newFile());
  table.close();
  table.close();
  await expect(table.delete([key])).rejects.toThrow('closed');
});

test('a table from a newer Winnow is refused', () => {
  const file = newFile();
  new Database(file).exec('PRAGMA user_version = 99');
  expect(() => openSqliteTable(file)).toThrow(failure('storage_too_new', 'Upgrade Winnow'));
});

test('a damaged table is named, and left as it was', () => {
  const file = newFile();
  const content = 'not a database\n'.repeat(100);
  writeFileSync(file, content);
  expect(() => openSqliteTable(file)).toThrow(failure('storage_damaged', file));
  expect(readFileSync(file, 'utf8')).toBe(content);
});

test('a place that cannot be written is named', async () => {
  const file = newFile();
  writeFileSync(file, '');
  expect(() => openSqliteTable(join(file, 'below.db'))).toThrow(failure('storage_unavailable', file));
  expect(() => openSqliteTable(dirname(file))).toThrow(failure('storage_unavailable', dirname(file)));
  await expect(openFileBlobs(file).put('a', Buffer.from('x'))).rejects.toEqual(failure('storage_unavailable', file));
});

test('only the user can read what is stored', async () => {
  const root = scratchDir();
  await openSqliteTable(join(root, 'data', 'winnow.db')).put({ ...key, data: 1 }, 0);
  await openFileBlobs(join(root, 'blobs')).put('a/b', Buffer.from('x'));

  const modes = readdirSync(root, { recursive: true }).map((path) => statSync(join(root, path)).mode & 0o777);

  expect(new Set(modes)).toEqual(new Set([0o700, 0o600]));
});
