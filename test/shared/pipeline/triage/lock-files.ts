// Lock files of each format, from packages given as { name, version, host, hash, fetches }.

export const tarball = ({ name, version, host = 'registry.npmjs.org', fetches = name }) =>
  `https://${host}/${fetches}/-/${fetches}-${version}.tgz`;

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
export const npmLock = (packages, more = {}) => json({ lockfileVersion: 3, packages, ...more });

const npmEntries = (packages, prefix) =>
  Object.fromEntries(
    packages.map((each) => [
      prefix + each.name,
      { version: each.version, resolved: tarball(each), integrity: `sha512-${each.hash ?? 'a'}` },
    ]),
  );
const text =
  (start, write, end = '') =>
  (packages) =>
    start + packages.map((each) => write({ hash: 'a', ...each })).join('') + end;
const pnpm = (version, keyOf) =>
  text(`lockfileVersion: '${version}'\npackages:\n`, (each) => {
    const address = each.host || each.fetches ? `, tarball: ${tarball(each)}` : '';
    return `  ${keyOf(each)}:\n    resolution: {integrity: sha512-${each.hash}${address}}\n`;
  });
const toml = ({ name, version }) => `\n[[package]]\nname = "${name}"\nversion = "${version}"\n`;

export const FORMATS = {
  'npm 1': ['npm-shrinkwrap.json', (packages) => json({ lockfileVersion: 1, dependencies: npmEntries(packages, '') })],
  'npm 3': ['package-lock.json', (packages) => npmLock(npmEntries(packages, 'node_modules/'))],
  'pnpm 5': ['pnpm-lock.yaml', pnpm('5.4', ({ name, version }) => `/${name}/${version}_react@18.0.0`)],
  'pnpm 6': ['pnpm-lock.yaml', pnpm('6.0', ({ name, version }) => `/${name}@${version}(react@18.0.0)`)],
  'pnpm 9': ['pnpm-lock.yaml', pnpm('9.0', ({ name, version }) => `${name}@${version}`)],
  'yarn classic': [
    'yarn.lock',
    text(
      '# yarn lockfile v1\n',
      (each) =>
        `\n${each.name}@^${each.version}:\n  version "${each.version}"\n  resolved "${tarball(each)}"\n  integrity sha512-${each.hash}\n`,
    ),
  ],
  'yarn berry': [
    'yarn.lock',
    text('__metadata:\n  version: 8\n', (each) => {
      const { name, version, host, hash, fetches = name } = each;
      const archive = host ? `::__archiveUrl=${encodeURIComponent(tarball(each))}` : '';
      return `\n"${name}@npm:^${version}":\n  version: ${version}\n  resolution: "${fetches}@npm:${version}${archive}"\n  checksum: 10c0/${hash}\n`;
    }),
  ],
  cargo: [
    'Cargo.lock',
    text(
      'version = 4\n',
      (each) =>
        `${toml(each)}source = "registry+https://${each.host ?? 'github.com'}/rust-lang/crates.io-index"\nchecksum = "${each.hash}"\n`,
    ),
  ],
  go: ['go.sum', text('', ({ name, version, hash }) => `example.com/${name} v${version} h1:${hash}=\n`)],
  poetry: [
    'poetry.lock',
    text(
      '',
      (each) =>
        `${toml(each)}files = [{file = "${each.name}-${each.version}.tar.gz", hash = "sha256:${each.hash}"}]\n${each.host ? `[package.source]\ntype = "legacy"\nurl = "https://${each.host}/simple"\n` : ''}`,
      '\n[metadata]\nlock-version = "2.0"\n',
    ),
  ],
  uv: [
    'uv.lock',
    text('version = 1\n', (each) => {
      const { name, version, hash, host = 'files.pythonhosted.org', fetches = name } = each;
      return `${toml(each)}source = { registry = "https://pypi.org/simple" }\nwheels = [{ url = "https://${host}/packages/${fetches}-${version}-py3-none-any.whl", hash = "sha256:${hash}" }]\n`;
    }),
  ],
  bundler: [
    'Gemfile.lock',
    (packages) =>
      text(
        '',
        ({ name, version, host = 'rubygems.org' }) =>
          `GEM\n  remote: https://${host}/\n  specs:\n    ${name} (${version})\n\n`,
      )(packages) +
      text('CHECKSUMS\n', ({ name, version, hash }) => `  ${name} (${version}) sha256=${hash}\n`)(packages),
  ],
  composer: [
    'composer.lock',
    (packages) =>
      json({
        packages: packages.map(({ name, version, host = 'api.github.com', hash = 'a' }) => ({
          name: `acme/${name}`,
          version,
          dist: {
            type: 'zip',
            url: `https://${host}/repos/acme/${name}/zipball/${hash.repeat(40)}`,
            reference: hash.repeat(40),
          },
        })),
      }),
  ],
};
