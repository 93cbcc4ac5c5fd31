// poetry.lock and uv.lock.

import { z } from 'zod';
import { groupBy } from '../../../../core/base/group-by.ts';
import { type Entry, entryOf, flatten, Names, type Pair, present, type Reader, settingsOf } from './entry.ts';
import { parseToml } from './parse.ts';
import { compareVersions } from './versions.ts';

const text = z.string().optional();
const File = z.object({ url: text, path: text, file: text, filename: text, hash: text });
type File = z.infer<typeof File>;
const Package = z.looseObject({ name: z.string(), version: z.string().default(''), source: Names.default({}) });

const Poetry = z.looseObject({
  package: z.array(Package.extend({ files: z.array(File).optional() })),
  metadata: z.looseObject({ files: z.record(z.string(), z.array(File)).default({}) }),
});
const Needs = z.array(z.looseObject({ name: z.string(), version: text }));
const Uv = z.looseObject({
  version: z.number(),
  package: z.array(
    Package.extend({ sdist: File.optional(), wheels: z.array(File).default([]), dependencies: Needs.default([]) }),
  ),
});

const PYPI = /^https:\/\/pypi\.org\/simple\/?$/;

export const readPoetry: Reader = async (written) => {
  const { data, lineOf } = parseToml(written);
  const { package: packages, metadata, ...rest } = Poetry.parse(data);
  const { files: oldFiles, ...settings } = metadata;
  const listed = new Map(Object.entries(oldFiles));
  const entries = packages.map(({ name, version, source, files = listed.get(name) ?? [], ...fields }, index) => {
    const isIndex = !source.type || source.type === 'legacy';
    return entryOf({
      name,
      version,
      line: lineOf(index),
      source: isIndex && PYPI.test(source.url ?? '') ? '' : Object.values(source).join(' '),
      addresses: present(source.url),
      integrity: present(...files.map(({ hash }) => hash)),
      fields: flatten(fields),
      // An index is asked by name, so the names of files only hint at what is fetched.
      mismatch: isIndex ? mismatchIn(files, name, version, false) : undefined,
    });
  });
  return [settingsOf({ ...rest, ...settings }), ...entries];
};

export const readUv: Reader = async (written) => {
  const { data, lineOf } = parseToml(written);
  const { package: packages, ...settings } = Uv.parse(data);
  const byName = groupBy(packages, ({ name }) => name);
  const entries = packages.map(({ name, version, source, sdist, wheels, dependencies, ...fields }, index) => {
    const files = [...(sdist ? [sdist] : []), ...wheels];
    const places = present(...files.map(({ url, path }) => url?.replace(/^(\w+:\/\/[^/]+).*/, '$1') ?? path));
    const elsewhere = new Set(places.filter((place) => place !== 'https://files.pythonhosted.org'));
    const origins = Object.entries(source).filter(([kind, place]) => kind !== 'registry' || !PYPI.test(place));
    return entryOf({
      name,
      version,
      line: lineOf(index),
      source: [...origins.flat(), ...elsewhere].join(' '),
      addresses: present(...Object.values(source), ...files.map(({ url }) => url)),
      isOwn: 'editable' in source || 'virtual' in source,
      integrity: present(...files.map(({ hash }) => hash ?? (source.registry && 'none'))),
      edges: dependencies.map((need): Pair => [need.name, need.version ?? byName.get(need.name)?.[0]?.version ?? '']),
      fields: [
        ...dependencies
          .flatMap(({ name: need, version: _, ...terms }) => flatten(terms, `dependencies.${need}`))
          .filter(([, value]) => !PYPI.test(value)),
        ...flatten(fields).map(byRequirement),
      ],
      mismatch: source.registry ? mismatchIn(files, name, version, true) : undefined,
    });
  });
  return [settingsOf(settings), ...entries];
};

/** Lists a requirement under its own name, so that a raised bound reads as one. */
function byRequirement([key, value]: Pair): Pair {
  const [, name, range] = /^\{"name":"([^"]+)"(?:,"(?:specifier|version)":"([^"]+)")?\}$/.exec(value) ?? [];
  return name ? [`${key}.${name}`, range ?? '*'] : [key, value];
}

function mismatchIn(files: File[], name: string, version: string, isFetched: boolean): Entry['mismatch'] {
  const plain = (word: string): string => word.toLowerCase().replace(/[-_.]+/g, '-');
  const found = files.flatMap(({ url, path, file, filename }) => {
    const address = url ?? path ?? file ?? filename ?? '';
    const last = decodeURIComponent(
      address
        .replace(/[?#].*/s, '')
        .split('/')
        .at(-1) ?? '',
    );
    const isWheel = last.endsWith('.whl');
    const [, named, at = ''] = (isWheel ? /^([^-]+)-([^-]+)-/ : /^(.+)-(\d[^-]*)\.(?:tar\.\w+|zip)$/).exec(last) ?? [];
    if (!named || plain(last).startsWith(plain(`${name}-${version}-${isWheel ? '' : 'tar'}`))) return [];
    const isSameName = plain(named) === plain(name);
    const areNumbers = /^[\d.]+$/.test(at + version);
    if (isSameName && compareVersions(at, version) === 0) return [];
    // Old source archives were named freely, and there are many ways to spell a pre-release.
    const isCertain = isSameName ? areNumbers : isWheel || !plain(named).includes(plain(name));
    return { named: `${named} ${at}`, address, isCertain: isCertain && isFetched };
  });
  return found.find(({ isCertain }) => isCertain) ?? found[0];
}
