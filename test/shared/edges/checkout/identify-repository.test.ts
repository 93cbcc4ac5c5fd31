import { repoNameFromUrl } from '../../../../shared/core/base/repo-name.ts';
import { identifyRepository } from '../../../../shared/edges/checkout/identify-repository.ts';
import { createRepository } from '../../../support/repository.ts';
import { scratchDir } from '../../../support/scratch.ts';

test.each([
  ['https://github.com/acme/shop', 'github.com/acme/shop'],
  ['https://user:p@ss@GitHub.com:8443/acme/shop.git/?token=x', 'github.com/acme/shop'],
  ['git@github.com:acme/shop.git', 'github.com/acme/shop'],
  ['ssh://git@ssh.github.com:443/acme/shop.git', 'github.com/acme/shop'],
  ['github.com/acme/shop', 'github.com/acme/shop'],
  ['git@gitlab.example.com:group/sub/shop.git', 'gitlab.example.com/group/sub/shop'],
  ['git@ssh.dev.azure.com:v3/acme/web/shop', 'dev.azure.com/acme/web/shop'],
  ['https://acme@dev.azure.com/acme/web/_git/shop', 'dev.azure.com/acme/web/shop'],
  ['/srv/git/shop.git', undefined],
  ['file:///srv/git/shop.git', undefined],
  ['C:\\git\\shop', undefined],
  ['../shop', undefined],
])('%s is named %s', (url, name) => {
  expect(repoNameFromUrl(url)).toBe(name);
});

test('a repository is named by its folder, then by its remote, with origin first', async () => {
  const { dir, git } = createRepository();
  expect(await identifyRepository(dir)).toMatch(/^local\/d\w+-[0-9a-f]{8}$/);
  git('remote', 'add', 'fork', 'git@example.com:me/shop.git');
  expect(await identifyRepository(dir)).toBe('example.com/me/shop');
  git('remote', 'add', 'origin', 'https://example.com/acme/shop.git');
  expect(await identifyRepository(dir)).toBe('example.com/acme/shop');
});

test('outside a repository only a given remote has a name', async () => {
  expect(await identifyRepository(scratchDir())).toBeUndefined();
  expect(await identifyRepository(scratchDir(), 'git@example.com:acme/shop')).toBe('example.com/acme/shop');
});
