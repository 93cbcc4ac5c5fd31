// pnpm-lock.yaml, versions 5 to 9.
import { z } from 'zod';
import { type Entry, entryOf, flatten, Names, type Pair, present, type Reader, settingsOf, Table } from './entry.ts';
import { fromAddress, splitSpecifier } from './npm-address.ts';
import { type Parsed, parseYaml } from './parse.ts';

const Locked = z.record(
  z.string(),
  z.union([z.string(), z.strictObject({ specifier: z.string(), version: z.string() })]),
);
const Dependent = z.looseObject({
  dependencies: Locked.optional(),
  devDependencies: Locked.optional(),
  optionalDependencies: Locked.optional(),
});
const Package = Dependent.extend({ name: z.string().optional(), version: z.string().optional(), resolution: Table });
const Lock = Dependent.extend({
  lockfileVersion: z.string().regex(/^[5-9]\b/),
  importers: z.record(z.string(), Dependent).default({}),
  packages: z.record(z.string(), Package).default({}),
  snapshots: z.record(z.string(), Dependent).default({}),
});

export const readPnpm: Reader = async (text) => {
  const documents = parseYaml(text);
  if (documents.length === 0) throw new Error('It is empty.');
  return documents.flatMap(entriesOf);
};

function entriesOf({ data, lineOf }: Parsed): Entry[] {
  const { importers, packages, snapshots, ...root } = Lock.parse(data);
  const isOld = root.lockfileVersion.startsWith('5');
  // The same package is listed once for each set of peers, after an underscore or in brackets.
  const withoutPeers = (id: string): string =>
    isOld ? id.replace(/(^|\/)(\d[^/_]*)_.*/, '$1$2') : id.replace(/\(.*/, '');
  const patchOf = (id: string): Pair[] => (/^[^(]*\(patch_hash=/.test(id) ? [['patched', 'true']] : []);
  const partsOf = (item: z.infer<typeof Dependent>): Pick<Entry, 'edges' | 'fields'> => {
    const { dependencies, devDependencies, optionalDependencies, ...rest } = item;
    const locked = [dependencies, devDependencies, optionalDependencies].flatMap((each) => Object.entries(each ?? {}));
    const asked = locked.flatMap(([name, to]): Pair[] =>
      typeof to === 'string' ? [] : [[`dependencies.${name}`, to.specifier]],
    );
    return {
      edges: locked.map(([name, to]) => [name, withoutPeers(typeof to === 'string' ? to : to.version)]),
      fields: [...asked, ...flatten(rest)],
    };
  };

  const installed = new Map<string, Entry>();
  for (const [id, { resolution, name: givenName, version: givenVersion, ...rest }] of Object.entries(packages)) {
    const key = withoutPeers(id).replace(/^\//, '');
    const [keyName, keyVersion] = splitSpecifier(isOld ? key.replace(/\/(?=[^/]*$)/, '@') : key);
    // Packages of the registry are fetched by their key, whatever their fields say.
    const isByKey = /^\d[^:/]*$/.test(keyVersion) && !keyName.replace(/^@[^/]+\//, '').includes('/');
    const [name, version] = isByKey ? [keyName, keyVersion] : [givenName ?? keyName, givenVersion ?? keyVersion];
    const { integrity, tarball, repo, directory, commit, ...others } = resolution;
    const place = Names.parse(JSON.parse(JSON.stringify({ integrity, tarball, repo, directory, commit })));
    const address = place.tarball ?? present(place.repo, place.directory, place.commit).join('#');
    const { mismatch, ...origin } = fromAddress(address, name, version);
    const named = isByKey ? { name: givenName, version: givenVersion } : {};
    const entry = entryOf({
      name,
      version,
      line: lineOf('packages', id),
      ...origin,
      ...(isByKey ? { mismatch } : { source: address || key }),
      integrity: present(place.integrity),
      ...partsOf({ ...rest, ...named, resolution: place.tarball ? { ...others, repo, directory, commit } : others }),
    });
    entry.fields.push(...patchOf(id));
    installed.set(id, entry);
  }
  const variants = Object.entries(snapshots).map(([id, item]): Entry => {
    const entry = installed.get(withoutPeers(id));
    if (!entry) throw new Error('A snapshot has no package.');
    const { edges, fields } = partsOf(item);
    const line = lineOf('snapshots', id);
    return { ...entry, line, edges, fields: [...fields, ...patchOf(id)], isQuiet: true, mismatch: undefined };
  });
  const own = Object.entries(importers).map(([folder, item]) =>
    entryOf({
      name: folder === '.' ? 'the project' : folder,
      line: lineOf('importers', folder),
      isOwn: true,
      ...partsOf(item),
    }),
  );
  return [
    { ...settingsOf({}, lineOf('lockfileVersion')), ...partsOf(root) },
    ...own,
    ...installed.values(),
    ...variants,
  ];
}
