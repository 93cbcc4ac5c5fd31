import { join } from 'node:path';
import { matchGlobs } from '../../../../shared/core/settings/globs.ts';
import { rootGlobs } from '../../../../shared/edges/checkout/root-globs.ts';
import { createRepository } from '../../../support/repository.ts';

const FILES = ['a.ts', 'app/[id]/a.ts', 'app/[id]/b.js', 'app/[id]/deep/a.ts', 'app/i/a.ts'];
let dir: string;
beforeAll(() => {
  dir = createRepository(Object.fromEntries(FILES.map((path) => [path, '']))).dir;
});

test.each([
  ['', '*.js', ['app/[id]/b.js']],
  ['', '.', FILES],
  ['', 'a.ts', ['a.ts']],
  ['', 'app/[id]/a.ts', ['app/[id]/a.ts']],
  ['', '!app', ['a.ts']],
  ['app/[id]', '*.ts', ['app/[id]/a.ts', 'app/[id]/deep/a.ts']],
  ['app/[id]', '.', ['app/[id]/a.ts', 'app/[id]/b.js', 'app/[id]/deep/a.ts']],
  ['app/[id]', 'deep/**', ['app/[id]/deep/a.ts']],
  ['app/[id]', '../../*.ts', ['a.ts']],
  ['app/[id]', '/app/i', ['app/i/a.ts']],
  ['app/[id]', 'ROOT/app/i/*.ts', ['app/i/a.ts']],
])('in %j, %s matches %j', async (folder, glob, expected) => {
  const matches = matchGlobs(await rootGlobs(join(dir, folder), [glob.replace('ROOT', dir)]));
  expect(FILES.filter(matches)).toEqual(expected);
});

test('a path outside the repository is refused', async () => {
  await expect(rootGlobs(dir, ['../*.ts'])).rejects.toMatchObject({ code: 'invalid_request' });
});
