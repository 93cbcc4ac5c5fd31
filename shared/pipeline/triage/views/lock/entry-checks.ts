// The checks of a lock file that could be parsed. They see every entry, whatever the view leaves out.
import { clip } from '../../../../core/base/text.ts';
import { isTest } from '../../../../core/settings/path-kinds.ts';
import type { Hit } from '../../checks/checks.ts';
import type { Entry } from './entry.ts';
import { describeNewHost, hostsOf, isDefaultHost } from './hosts.ts';
import type { Place } from './places.ts';

const FORGE = /^(?:(?:codeload\.)?github\.com|gitlab\.com|bitbucket\.org)$/;

export const hostsOfAll = (entries: Entry[]): Set<string> =>
  new Set(entries.flatMap(({ addresses }) => addresses.flatMap(hostsOf)));

export function checkEntries(path: string, base: Entry[], head: Entry[], place: Place): Hit[] {
  return [...checkNames(path, base, head, place), ...checkHosts(path, base, head, place)];
}

function checkNames(path: string, base: Entry[], head: Entry[], place: Place): Hit[] {
  const keyOf = ({ name, version, mismatch }: Entry): string => `${name} ${version} ${mismatch?.named}`;
  const known = new Set(base.map(keyOf));
  // A title is not masked, so it quotes only what a package's name can hold.
  const quote = (text: string): string => clip(text.replace(/[^\w@/.+() -].*/s, ''), 80);
  return head.flatMap((entry): Hit[] => {
    const { name, version, mismatch } = entry;
    if (!mismatch || known.has(keyOf(entry))) return [];
    const line = place(entry, mismatch.address);
    return [
      {
        check: 'lock_host',
        isDoubtful: !mismatch.isCertain,
        severity: isTest(path) ? 'medium' : 'high',
        category: 'security',
        startLine: line,
        endLine: line,
        title: `Lock file downloads something else for ${quote(name)}`,
        body: `The entry is for ${quote(`${name} ${version}`)}, but its address names ${quote(mismatch.named)}, and that is what will be installed. Make the lock file again from its manifest.`,
      },
    ];
  });
}

function checkHosts(path: string, base: Entry[], head: Entry[], place: Place): Hit[] {
  // A first package has no earlier host to differ from. The view names its host.
  if (base.every(({ isOwn }) => isOwn)) return [];
  const known = hostsOfAll(base);
  const names = new Set(base.map(({ name }) => name));
  const hits = new Map<string, Hit>();
  for (const entry of head) {
    for (const address of entry.addresses) {
      for (const host of hostsOf(address)) {
        if (known.has(host) || isDefaultHost(path, host)) continue;
        // A first dependency from git is ordinary, unlike a package that leaves its registry.
        const isCertain = names.has(entry.name) || !FORGE.test(host);
        if (hits.has(host) && !(isCertain && hits.get(host)?.isDoubtful)) continue;
        hits.set(host, describeNewHost(path, { host, line: place(entry, host), isCertain }));
      }
    }
  }
  return [...hits.values()];
}
