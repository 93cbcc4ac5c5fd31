// One order for the versions of every ecosystem. It decides only what is called a downgrade.

const collator = new Intl.Collator('en', { numeric: true });

function split(version: string): { release: number[]; rest: string } {
  const [, release = '', rest = ''] = /^\D*(\d+(?:\.\d+)*)([^+]*)/.exec(version) ?? [];
  return { release: release.split('.').map(Number), rest };
}

export const majorOf = (version: string): number | undefined => split(version).release[0];

/** A range is ordered by the first version that it names. */
export function compareVersions(first: string, second: string): number {
  const [a, b] = [split(first), split(second)];
  for (let at = 0; at < Math.max(a.release.length, b.release.length); at++) {
    const difference = (a.release[at] ?? 0) - (b.release[at] ?? 0);
    if (difference !== 0) return difference;
  }
  const stage = (rest: string): number => (/^[.-]?(?:post|p\d)/.test(rest) ? 1 : /^[-.a-z]/i.test(rest) ? -1 : 0);
  return stage(a.rest) - stage(b.rest) || collator.compare(a.rest, b.rest);
}

/** Whether it picks among the registry's versions of the same package, unlike an alias, a path or an address. */
export const isPlainRange = (range: string): boolean =>
  /^(?:npm:|workspace:)?(?:[\s<>=^~!*]*$|[\s<>=^~!v]*[\d*x][^:/@]*$|latest$)|^catalog:[\w-]*$/.test(range);
