import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { asOpened, fileInRepository, repositoryRoot } from '../../../clients/vscode/placement/paths.ts';
import { scratchDir } from '../../support/scratch.ts';

const outer = scratchDir();
const root = join(outer, 'repo');
for (const folder of ['.git', 'src']) mkdirSync(join(root, folder), { recursive: true });
for (const file of ['outside.js', 'repo/.git/config', 'repo/src/a.js']) writeFileSync(join(outer, file), '');
symlinkSync(outer, join(root, 'up'));
symlinkSync(join(outer, 'outside.js'), join(root, 'link.js'));
symlinkSync(join(root, 'src'), join(outer, 'opened'));

test.each([
  '../outside.js',
  'src/../../outside.js',
  'up/outside.js',
  'link.js',
  '.git/config',
  '/src/a.js',
  'src',
  'gone.js',
  'a\0',
])('the path %j leads to no file', async (path) => expect(await fileInRepository(root, path)).toBeUndefined());

test('a subfolder opened through a link finds its repository, and keeps its own name for files', async () => {
  const opened = join(outer, 'opened');
  expect(await repositoryRoot(opened)).toBe(root);
  expect(await asOpened(await fileInRepository(root, 'src/a.js'), [opened])).toBe(join(opened, 'a.js'));
  expect(await asOpened(join(root, 'srcs.js'), [opened])).toBe(join(root, 'srcs.js'));
});
