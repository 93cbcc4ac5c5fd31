import { diffOf, triageEdit, triageOf } from './changes.ts';

const GAP = '\n'.repeat(9);
const npm = (url) => `      "resolved": "${url}",\n`;
const [KNOWN, OTHER] = ['https://packages.example/a.tgz', 'https://other.example/a.tgz'];
const FORMATS = [
  ['package-lock.json', npm],
  ['yarn.lock', (url) => `  resolved "${url}#abc"\n`],
  ['yarn.lock', (url) => `  resolution: "a@${url}"\n`],
  ['pnpm-lock.yaml', (url) => `    resolution: {tarball: ${url}}\n`],
  ['Cargo.lock', (url) => `source = "registry+${url}"\n`],
  ['poetry.lock', (url) => `url = "${url}"\n`],
  ['uv.lock', (url) => `    { url = "${url}", size = 1 },\n`],
  ['Gemfile.lock', (url) => `  remote: ${url}\n`],
  ['composer.lock', (url) => `  "type": "zip",\n  "url": "${url.replaceAll('/', '\\/')}",\n`],
];
const adding = async (path, base, line, options) =>
  (await triageEdit(path, base + GAP, base + GAP + line, options)).findings.filter(
    ({ check }) => check === 'lock_host',
  );

describe('the check for a new download host', () => {
  test.each(FORMATS)('reports it once in %s, and not a host from elsewhere in the base', async (path, entry) => {
    expect(await adding(path, entry(KNOWN), entry(KNOWN) + entry(OTHER) + entry(OTHER))).toMatchObject([
      { severity: 'high', category: 'security', title: expect.stringMatching(/: other\.example$/) },
    ]);
  });

  test.each([
    'https://packages.example@other.example/a',
    'https://name:word@other.example/a',
    'https://other.example\\\\@packages.example/a',
    'git+ssh://git@other.example:team/a.git',
  ])('sees the real host of %s', async (url) => {
    expect(await adding('package-lock.json', npm(KNOWN), npm(url))).toMatchObject([
      { title: expect.stringMatching(/: other\.example$/) },
    ]);
  });

  test('neither reports a funding link nor lets one vouch for a host', async () => {
    const funding = `        "url": "${OTHER}"\n`;

    expect(await adding('package-lock.json', npm(KNOWN), funding)).toEqual([]);
    expect(await adding('package-lock.json', npm(KNOWN) + funding, npm(OTHER))).toHaveLength(1);
  });

  test('reports a first host only where the default registry goes unnamed', async () => {
    expect(await adding('package-lock.json', '{}\n', npm(KNOWN))).toEqual([]);
    expect(await adding('pnpm-lock.yaml', 'packages:\n', `  resolution: {tarball: ${OTHER}}\n`)).toHaveLength(1);
  });

  test('is in doubt when it has just the hunks to compare with', async () => {
    const { findings, doubts } = await triageOf([diffOf('package-lock.json', npm(KNOWN), npm(OTHER))]);

    expect(findings).toEqual([]);
    expect(doubts).toMatchObject([{ check: 'lock_host' }]);
  });
});
