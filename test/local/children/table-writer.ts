// Adds one to a shared counter in each file, `times` times.
import { text } from 'node:stream/consumers';
import { openSqliteTable } from '../../../local/storage/sqlite-table.ts';

const [times, ...files] = process.argv.slice(2);
const key = { pk: 'counter', sk: 'total' };

console.log('ready');
await text(process.stdin);
for (const file of files) {
  const table = openSqliteTable(file);
  for (let added = 0; added < Number(times); ) {
    const row = await table.get(key);
    if (await table.put({ ...key, data: (row?.data ?? 0) + 1 }, row?.version ?? 0)) added++;
  }
  table.close();
}
