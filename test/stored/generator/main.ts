// npm run build && node scripts/run.mjs test/stored/generator/main.ts
// Writes the fixture of the current storage format. Linux only, since it needs `unshare`.
import '../../support/clean-environment.ts';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { STORAGE_FORMAT } from '../../../shared/contracts/ports/stored-row.ts';
import { scratchDir } from '../../support/scratch.ts';
import teardown from '../../support/teardown.ts';
import { makeDataFolder } from './data-folder.ts';
import { makeTableExport } from './table-export.ts';

const target = resolve(`test/stored/format-${STORAGE_FORMAT}`);
if (existsSync(target)) throw new Error(`${target} exists. A fixture stands for users' data, and is never made again.`);

const stage = scratchDir();
for (const [name, make] of Object.entries({ local: makeDataFolder, cloud: makeTableExport })) {
  mkdirSync(join(stage, name));
  const expected = await make(join(stage, name));
  writeFileSync(join(stage, name, 'expected.json'), JSON.stringify(expected));
}
cpSync(stage, target, { recursive: true });
teardown();
console.log(`Wrote ${target}. Run npm run format, and commit it.`);
// The export's unfinished reviews are still waiting in this process.
process.exit(0);
