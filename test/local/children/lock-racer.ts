// Probes and tries to take each of `count` names, prints those that it won, and holds them until it is killed.
import { text } from 'node:stream/consumers';
import { openExecutionLocks } from '../../../local/storage/execution-locks.ts';

const [dir, count] = process.argv.slice(2);
const locks = openExecutionLocks(dir);
const held = new Map();

console.log('ready');
await text(process.stdin);
for (let at = 0; at < Number(count); at++) {
  const name = `name-${at}`;
  for (let probes = 0; probes < 5; probes++) {
    if (locks.status(name) === 'ended') throw new Error(`${name} seemed to have ended`);
  }
  const lock = locks.acquire(name);
  if (lock) held.set(name, lock);
}
console.log(JSON.stringify([...held.keys()]));
setTimeout(() => held.clear(), 60_000);
