// yarn.lock: the classic format, and the YAML of later versions.

import { z } from 'zod';
import { groupBy } from '../../../../core/base/group-by.ts';
import { type Entry, entryOf, flatten, present, type Reader, settingsOf, Table } from './entry.ts';
import { aliasIn, fromAddress, splitSpecifier } from './npm-address.ts';
import { parseYaml } from './parse.ts';
import { isPlainRange } from './versions.ts';

const Classic = z.record(
  z.string(),
  z.looseObject({ version: z.string(), resolved: z.string().optional(), integrity: z.string().optional() }),
);
const Berry = z.record(
  z.string(),
  z.looseObject({ version: z.string(), resolution: z.string(), checksum: z.string().optional() }),
);

export const readYarn: Reader = (text) => (/^__metadata:/m.test(text) ? readBerry(text) : readClassic(text));

async function readClassic(text: string): Promise<Entry[]> {
  const { default: lockfile } = await import('@yarnpkg/lockfile');
  // This header makes the parser load a part of Yarn that needs `__filename`, which a bundle lacks.
  const { type, object } = lockfile.parse(text.replace(/^# yarn lockfile v1\b/gm, '#'));
  if (type !== 'success') throw new Error('It holds a conflict.');
  const lines = new Map<string, number>();
  for (const [index, line] of text.split('\n').entries()) {
    if (!/^[^\s#]/.test(line)) continue;
    for (const key of line.trimEnd().replace(/:$/, '').split(', ')) lines.set(key.replaceAll('"', ''), index + 1);
  }
  const items = Object.entries(Classic.parse({ ...object }));
  // One block can serve a package and its aliases.
  const blocks = groupBy(items, ([key, item]) => JSON.stringify([splitSpecifier(key)[0], lines.get(key), item]));
  return [...blocks.values()].flatMap((block) =>
    block.slice(0, 1).map(([key, { version, resolved, integrity = '', ...rest }]) => {
      const [name] = splitSpecifier(key);
      const specifiers = block.map(([specifier]) => specifier);
      const ranges = specifiers.map((specifier) => splitSpecifier(specifier)[1]);
      const realName = ranges.map(aliasIn).find(Boolean);
      const { mismatch, ...origin } = fromAddress(resolved, realName ?? name, version);
      const isByAddress = ranges.some((range) => /^https?:/.test(range) && resolved?.startsWith(range));
      const fragment = /\.tgz#([\da-f]{40})$/.exec(resolved ?? '')?.[1];
      return entryOf({
        name,
        version,
        realName,
        specifiers,
        line: lines.get(key) ?? 1,
        ...origin,
        ...(!resolved && { source: ranges.find((range) => !isPlainRange(range) && !aliasIn(range)) ?? '' }),
        mismatch: isByAddress ? undefined : mismatch,
        integrity: present(...integrity.split(' '), fragment && `sha1hex-${fragment}`),
        fields: flatten(rest),
      });
    }),
  );
}

async function readBerry(text: string): Promise<Entry[]> {
  const [document, ...others] = parseYaml(text);
  if (!document || others.length > 0) throw new Error('It is not one document.');
  const { __metadata, ...items } = Table.parse(document.data);
  const entries = Object.entries(Berry.parse(items)).flatMap(([key, { version, resolution, checksum, ...rest }]) => {
    const [realName, reference] = splitSpecifier(resolution);
    const [, locked, archive] = /^npm:([^:]+)(?:::__archiveUrl=([^&]+))?$/.exec(reference) ?? [];
    const byName = groupBy(key.split(/ *, */), (specifier) => splitSpecifier(specifier)[0]);
    return [...byName].map(([name, specifiers]) => {
      const ranges = specifiers.map((specifier) => splitSpecifier(specifier)[1]);
      const entry = entryOf({
        name,
        version,
        specifiers,
        line: document.lineOf(key),
        ...(realName !== name && { realName }),
        isOwn: reference.startsWith('workspace:'),
        integrity: present(checksum),
        fields: flatten(rest),
      });
      if (!locked) {
        // Yarn patches some packages itself, whatever their version.
        const isBuiltIn =
          /^patch:[^#]+#(?:optional!|~)?builtin<[\w/]+>(?:::|$)/.test(reference) &&
          decodeURIComponent(reference).startsWith(`patch:${name}@npm:${version}#`);
        const source = isBuiltIn ? "Yarn's own patch" : reference;
        return { ...entry, source, addresses: [decodeURIComponent(reference)] };
      }
      const isAsked = ranges.some((range) => realName === (aliasIn(range) ?? name) || range === `npm:${realName}`);
      // Other protocols, such as `jsr:`, have their own ways to a package of the registry.
      const isCertain = ranges.every((range) => range.startsWith('npm:') || isPlainRange(range));
      const origin = fromAddress(archive && decodeURIComponent(archive), realName, version);
      if (isAsked && locked.split('+')[0] === version.split('+')[0]) return { ...entry, ...origin };
      return {
        ...entry,
        ...origin,
        mismatch: { named: `${realName} ${locked}`, address: resolution, isCertain },
      };
    });
  });
  return [settingsOf(__metadata), ...entries];
}
