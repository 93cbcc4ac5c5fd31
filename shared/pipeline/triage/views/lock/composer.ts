import { z } from 'zod';
import { entryOf, flatten, present, type Reader, settingsOf } from './entry.ts';
import { parseJson } from './parse.ts';

const Place = z.looseObject({ url: z.string(), reference: z.string().nullish(), shasum: z.string().nullish() });
type Place = z.infer<typeof Place>;
const Packages = z.array(
  z.looseObject({ name: z.string(), version: z.string(), source: Place.nullish(), dist: Place.nullish() }),
);
const Lock = z.looseObject({ packages: Packages, 'packages-dev': Packages.nullish() });

const GITHUB = /^https:\/\/(?:api\.github\.com\/repos|github\.com)\/([\w.-]+\/[\w.-]+?)(?:\.git|\/zipball\/\*)?$/;

export const readComposer: Reader = async (text) => {
  const { data, lineOf } = parseJson(text);
  const { packages, 'packages-dev': development, ...settings } = Lock.parse(data);
  const entries = Object.entries({ packages, 'packages-dev': development ?? [] }).flatMap(([list, items]) =>
    items.map(({ name, version, source, dist, ...rest }, index) => {
      const places = [source, dist].flatMap((place) => place ?? []);
      const origins = [...new Set(places.map(originOf))];
      const othersOf = ({ url: _url, reference: _reference, shasum: _shasum, ...others }: Place): unknown => others;
      // A package's name need not be its repository's, but its archive should come from that repository.
      const isSplit = origins.length > 1 && origins.every((origin) => origin.startsWith('github.com/'));
      return entryOf({
        name,
        version,
        line: lineOf(list, index),
        source: origins.join() === `github.com/${name}` ? '' : origins.join(' and '),
        isUsualSource: origins.length === 1 && origins.join().startsWith('github.com/'),
        addresses: places.map(({ url }) => url),
        integrity: present(source?.reference, dist?.reference, dist?.shasum),
        fields: flatten({
          ...rest,
          dev: list !== 'packages',
          source: source && othersOf(source),
          dist: dist && othersOf(dist),
        }),
        mismatch: isSplit && dist ? { named: originOf(dist), address: dist.url, isCertain: false } : undefined,
      });
    }),
  );
  return [settingsOf(settings), ...entries];
};

/** The address without the commit, which every upgrade changes. */
function originOf({ url, reference }: Place): string {
  const general = reference && /^[\da-f]{7,}$/.test(reference) ? url.replaceAll(reference, '*') : url;
  const repository = GITHUB.exec(general)?.[1];
  return repository ? `github.com/${repository.toLowerCase()}` : general;
}
