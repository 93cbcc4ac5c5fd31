// package-lock.json and npm-shrinkwrap.json, versions 1 to 3.
import { z } from 'zod';
import { type Entry, entryOf, flatten, Names, type Pair, present, type Reader, settingsOf, Table } from './entry.ts';
import { aliasIn, fromAddress, splitSpecifier } from './npm-address.ts';
import { type Parsed, parseJson } from './parse.ts';

const Package = z.looseObject({
  name: z.string().optional(),
  version: z.string().optional(),
  resolved: z.union([z.string(), z.literal(false)]).optional(),
  integrity: z.string().optional(),
});
type Package = z.infer<typeof Package>;
const Packages = z.record(z.string(), Package);
const Lock = z.looseObject({
  lockfileVersion: z.number().min(1).max(3),
  packages: Packages.optional(),
  dependencies: Table.optional(),
});

const MODULES = 'node_modules/';
const NEEDS = ['requires', 'dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];

/** Packages by the folder that they are installed in. */
type MaskedTree = Map<string, { item: Package; line: number }>;

export const readNpm: Reader = async (text) => {
  const { data, lineOf } = parseJson(text);
  const { packages = {}, dependencies, ...settings } = Lock.parse(data);
  const tree: MaskedTree = new Map(
    Object.entries(packages).map(([folder, item]) => [folder, { item, line: lineOf('packages', folder) }]),
  );
  const current = entriesOf(tree);
  // Version 2 says everything twice, and older clients obey the second copy. It is listed where it differs.
  const identity = ({ name, version, addresses, integrity }: Entry): string =>
    JSON.stringify([name, version, addresses, integrity]);
  const known = new Set(current.map(identity));
  const legacy = entriesOf(new Map(legacyFolders(dependencies, '', [], lineOf))).map((entry) =>
    known.has(identity(entry)) ? { ...entry, isQuiet: true, mismatch: undefined } : entry,
  );
  return [settingsOf(settings), ...current, ...legacy];
};

function legacyFolders(
  dependencies: unknown,
  parent: string,
  path: string[],
  lineOf: Parsed['lineOf'],
): Array<[string, { item: Package; line: number }]> {
  return Object.entries(Packages.parse(dependencies ?? {})).flatMap(([name, { dependencies: nested, ...item }]) => {
    const [folder, inner] = [`${parent}${MODULES}${name}`, [...path, 'dependencies', name]];
    // Here the version also holds an alias or an address.
    const { version = '' } = item;
    if (aliasIn(version)) [item.name, item.version] = splitSpecifier(version.slice('npm:'.length));
    else if (/[:/]/.test(version) && !item.resolved) Object.assign(item, { resolved: version, version: '' });
    return [[folder, { item, line: lineOf(...inner) }], ...legacyFolders(nested, `${folder}/`, inner, lineOf)];
  });
}

function entriesOf(tree: MaskedTree): Entry[] {
  const ranges = new Map([...tree].map(([folder, { item }]) => [folder, rangesOf(item)]));
  const asked = new Set([...ranges.values()].flat().map(([name, range]) => `${name} ${aliasIn(range) ?? range}`));
  return [...tree].map(([folder, { item, line }]) => {
    const edges = (ranges.get(folder) ?? []).flatMap(([name]): Pair[] => {
      const version = find(tree, folder, name)?.version;
      return version ? [[name, version]] : [];
    });
    const at = folder.lastIndexOf(MODULES);
    if (at < 0) return entryOf({ name: folder || 'the project', line, isOwn: true, edges, fields: flatten(item) });
    const name = folder.slice(at + MODULES.length);
    const { name: realName = name, version = '', resolved, integrity, ...rest } = item;
    const entry = entryOf({ name, version, line, edges, fields: flatten(rest) });
    Object.assign(entry, fromAddress(resolved || undefined, realName, version), {
      integrity: present(...(integrity ?? '').split(' ')),
    });
    // A package that is asked for by its address can have any name.
    if (asked.has(`${name} ${resolved}`)) entry.mismatch = undefined;
    else if (realName !== name && resolved && !asked.has(`${name} ${realName}`)) {
      // Only `overrides`, which the lock file does not record, can explain an alias that nothing asks for.
      entry.mismatch ??= { named: realName, address: resolved, isCertain: false };
    }
    return realName === name ? entry : { ...entry, realName };
  });
}

const rangesOf = (item: Package): Pair[] => NEEDS.flatMap((key) => Object.entries(Names.parse(item[key] ?? {})));

/** As Node does: in the nearest node_modules above. */
function find(tree: MaskedTree, folder: string, name: string): Package | undefined {
  for (let place = folder; place; place = place.slice(0, Math.max(0, place.lastIndexOf('/')))) {
    const found = tree.get(`${place}/${MODULES}${name}`);
    if (found) return found.item;
  }
  return tree.get(MODULES + name)?.item;
}
