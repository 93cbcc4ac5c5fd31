// Records its input in WORK_DIR, then holds the execution's lock until a file named `finish` appears there.
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { createLocalStarter } from '../../../local/runtime/starter.ts';

const [name, json] = process.argv.slice(2);
const dir = process.env.WORK_DIR;
const starter = createLocalStarter({
  dir: join(dir, 'locks'),
  async run(input) {
    appendFileSync(join(dir, 'runs'), `${JSON.stringify(input)}\n`);
    console.log('running');
    // The folder's removal ends a worker that a failed test left behind.
    while (existsSync(dir) && !existsSync(join(dir, 'finish'))) await delay(10);
  },
});
await starter.start(name, JSON.parse(json));
await starter.idle();
