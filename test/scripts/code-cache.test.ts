import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { CLI_PATH } from '../support/cli.ts';
import { scratchDir } from '../support/scratch.ts';

const node = (...args) => execFileSync(process.execPath, args, { env: process.env, encoding: 'utf8' });
const filesIn = (dir, ending) => readdirSync(dir).flatMap((name) => (name.endsWith(ending) ? join(dir, name) : []));

test('V8 accepts the code cache of every chunk', () => {
  const chunks = filesIn(join(dirname(CLI_PATH), 'chunks'), '.js');
  const script = `
    import { readFileSync } from 'node:fs';
    import { cacheFileOf, compileChunk } from './scripts/chunk-loader.mjs';
    import { tuneEngine } from './scripts/tune-engine.mjs';
    tuneEngine();
    const isRefused = (file) => compileChunk(file, readFileSync(cacheFileOf(file))).cachedDataRejected;
    console.log(JSON.stringify(process.argv.slice(1).map(isRefused)));`;
  expect(new Set(JSON.parse(node('--input-type=module', '-e', script, ...chunks)))).toEqual(new Set([false]));
});

test.each([
  ['missing', (file) => rmSync(file)],
  ['unusable', (file) => writeFileSync(file, 'not a cache '.repeat(10))],
])('the command runs when its code cache is %s', (_, spoil) => {
  const dir = scratchDir();
  cpSync(dirname(CLI_PATH), dir, { recursive: true });
  writeFileSync(join(dir, 'package.json'), '{"type":"module"}');
  symlinkSync(resolve('node_modules'), join(dir, 'node_modules'));
  for (const file of filesIn(join(dir, 'chunks'), '.cache')) spoil(file);
  const list = ['review', 'list', '--format', 'json'];
  expect(node(join(dir, 'winnow.js'), ...list)).toBe(node(CLI_PATH, ...list));
});
