import { createHash } from 'node:crypto';
import { existsSync, utimesSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { parsePatch } from '../../../../shared/core/diff/parse-patch.ts';
import { openCheckoutSnapshot } from '../../../../shared/edges/checkout/checkout-snapshot.ts';
import { collectChange } from '../../../../shared/edges/checkout/collect-change.ts';
import { createRepository } from '../../../support/repository.ts';
import { scratchDir } from '../../../support/scratch.ts';

const PLAIN = 'private one\n';
const oid = createHash('sha256').update(PLAIN).digest('hex');
const CLEANERS = {
  lfs: `cat >/dev/null; printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:${oid}\\nsize ${PLAIN.length}\\n'`,
  'git-crypt': `printf '\\0GITCRYPT\\0'; tr a-z b-za`,
};

const { PATH } = process.env;
afterEach(() => {
  process.env.PATH = PATH;
});

describe.each(Object.keys(CLEANERS))('a file that %s filters', (filter) => {
  let repository: ReturnType<typeof createRepository>;
  let marker: string;
  beforeEach(() => {
    const bin = scratchDir();
    writeFileSync(join(bin, filter), `#!/bin/sh\n${CLEANERS[filter]}\n`, { mode: 0o755 });
    process.env.PATH = `${bin}${delimiter}${PATH}`;
    repository = createRepository();
    repository.git('config', `filter.${filter}.clean`, filter);
    repository.commit({ '.gitattributes': `*.dat filter=${filter}\n`, 'é a.dat': PLAIN, other: 'one\n' });
    marker = join(bin, 'ran');
    repository.git('config', `filter.${filter}.clean`, `touch ${marker}; cat`);
  });

  test('is not changed by being touched, and the configured program is not run', async () => {
    utimesSync(join(repository.dir, 'é a.dat'), 1, 1);
    expect((await collectChange({ dir: repository.dir, mode: 'uncommitted' })).patch).toHaveLength(0);
    expect(existsSync(marker)).toBe(false);
  });

  test('is a binary change with no content when edited or new', async () => {
    repository.write({ 'é a.dat': 'private two\n', 'new.dat': 'private new\n', other: 'two\n' });
    utimesSync(join(repository.dir, 'é a.dat'), 1, 1);
    const { patch, snapshot } = await collectChange({ dir: repository.dir });

    expect(await parsePatch(patch)).toMatchObject([
      { path: 'new.dat', status: 'added', content: 'binary' },
      { path: 'other', content: 'text' },
      { path: 'é a.dat', status: 'modified', content: 'binary' },
    ]);
    const read = await openCheckoutSnapshot(snapshot).read('head', ['é a.dat', 'new.dat', 'other']);
    expect([...read.keys()]).toEqual(['other']);
  });
});

test('an untracked repository is no change, until it is added as a submodule', async () => {
  const { dir, git } = createRepository({ a: 'one\n' });
  const nested = createRepository({ inner: 'one\n' });
  git('clone', '-q', nested.dir, 'vendor/né sted');
  git('init', '-q', 'empty');
  expect((await collectChange({ dir, mode: 'uncommitted' })).patch).toHaveLength(0);

  git('add', 'vendor');
  expect(await parsePatch((await collectChange({ dir })).patch)).toMatchObject([
    {
      path: 'vendor/né sted',
      status: 'added',
      newMode: '160000',
      hunks: [{ lines: [`+Subproject commit ${nested.git('rev-parse', 'HEAD').trim()}`] }],
    },
  ]);
});
