import { z } from 'zod';
import { groupBy } from '../../../../core/base/group-by.ts';
import { entryOf, flatten, type Pair, present, type Reader, settingsOf } from './entry.ts';
import { parseToml } from './parse.ts';

const Lock = z.looseObject({
  package: z.array(
    z.looseObject({
      name: z.string(),
      version: z.string(),
      source: z.string().default(''),
      checksum: z.string().optional(),
      dependencies: z.array(z.string()).default([]),
    }),
  ),
});

const CRATES_IO = ['registry+https://github.com/rust-lang/crates.io-index', 'sparse+https://index.crates.io/'];

export const readCargo: Reader = async (text) => {
  const { data, lineOf } = parseToml(text);
  const { package: packages, ...settings } = Lock.parse(data);
  const byName = groupBy(packages, ({ name }) => name);
  // A dependency gives its version and source only where the name alone is ambiguous.
  const edgeOf = (dependency: string): Pair => {
    const [name = '', version = byName.get(name)?.[0]?.version, source] = dependency.split(' ');
    return [name, present(version, CRATES_IO.includes(source?.slice(1, -1) ?? '') ? '' : source).join(' ')];
  };
  const entries = packages.map(({ name, version, source, checksum, dependencies, ...rest }, index) =>
    entryOf({
      name,
      version,
      line: lineOf(index),
      ...(!CRATES_IO.includes(source) && { source: source || 'this repository', addresses: present(source) }),
      isOwn: !source,
      integrity: present(checksum),
      edges: dependencies.map(edgeOf),
      fields: flatten(rest),
    }),
  );
  return [settingsOf(settings), ...entries];
};
