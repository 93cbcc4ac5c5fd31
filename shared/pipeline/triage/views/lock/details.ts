// Changes to a package's dependencies and other fields. A field that is not known to be harmless is unusual.
import { groupBy } from '../../../../core/base/group-by.ts';
import { type Change, Rank } from './change.ts';
import type { Entry, Pair } from './entry.ts';
import { compareVersions, isPlainRange } from './versions.ts';

/** These describe a package, or follow from who depends on it. */
const DESCRIBES =
  /^(?:licen[cs]es?|funding|deprecated|abandoned|description|homepage|keywords|authors|support|suggest|time|engines|content-hash|dev|devOptional|optional|peer|extraneous|category|groups|transitivePeerDependencies|notification-url|uid)(?:\.|$)/;
const RANGES =
  /^(?:(?:dev|optional|peer)?[dD]ependencies|requires?|require-dev|specifiers|catalogs|(?:optional|dev)-dependencies|metadata\.requires-d\w+|conflict|provide|replace)\./;
/** A new release is expected to bring its own. */
const OF_A_RELEASE =
  /^(?:(?:peerD|d)ependenciesMeta|os|cpu|libc|conditions|extras?|python-versions|(?:resolution-)?markers|autoload(?:-dev)?\.(?:psr-[04]|classmap|exclude-from-classmap)|languageName|linkType|(?:source|dist)\.type|default-branch|workspaces)(?:\.|$)/;
const IS_SCRIPT = /^(?:hasInstallScript|requiresBuild)$/;
/** The project's own packages often depend on each other so. */
const LOCAL = /^(?:link|file):/;
const COMMANDS = /^(?:bin|hasBin)(?:\.|$)/;

interface Difference {
  entry: Entry;
  key: string;
  from: string[];
  to: string | undefined;
}

/** Both lists hold copies of one release, and the first is empty for a new package. */
export function compareDetails(olds: Entry[], news: Entry[]): Change[] {
  const [old] = olds;
  const isSameRelease = old !== undefined && old.version === news[0]?.version;
  return [
    ...differences(olds, news, ({ edges }) => edges).flatMap((each) => describeEdge(each, isSameRelease)),
    ...differences(olds, news, ({ fields }) => fields).flatMap((each) => describeField(each, isSameRelease, !old)),
  ];
}

function differences(olds: Entry[], news: Entry[], pairsOf: (entry: Entry) => Pair[]): Difference[] {
  const valuesIn = (entries: Entry[]): Map<string, Map<string, Entry>> => {
    const pairs = entries.flatMap((entry) => pairsOf(entry).map(([key, value]) => ({ key, value, entry })));
    const byKey = [...groupBy(pairs, ({ key }) => key)];
    return new Map(
      byKey.map(([key, all]) => [key, new Map(all.toReversed().map(({ value, entry }) => [value, entry]))]),
    );
  };
  const [before, after] = [valuesIn(olds), valuesIn(news)];
  return [...new Set([...after.keys(), ...before.keys()])].flatMap((key): Difference[] => {
    const [was, is] = [before.get(key) ?? new Map<string, Entry>(), after.get(key) ?? new Map<string, Entry>()];
    const lost = [...was.keys()].filter((value) => !is.has(value));
    const gained = [...is].filter(([value]) => !was.has(value));
    // In a list, what went cannot be paired with what came.
    const isSwap = lost.length === 1 && gained.length === 1;
    const from = isSwap ? lost : was.size === 1 && lost.length === 0 ? [...was.keys()] : [];
    const came = gained.map(([to, entry]) => ({ entry, key, from, to }));
    const went = news
      .slice(0, 1)
      .flatMap((entry) => lost.map((value) => ({ entry, key, from: [value], to: undefined })));
    return isSwap ? came : [...came, ...went];
  });
}

function describeEdge({ entry, key, from: [from], to }: Difference, isSameRelease: boolean): Change[] {
  const subject = `${entry.name} ${entry.version}`.trim();
  const change = (rank: number, what: string, follows?: string): Change[] => [
    { entry, rank, what, subject, near: key, follows },
  ];
  if (to === undefined) return isSameRelease ? change(Rank.detail, `no longer depends on ${key} ${from}`) : [];
  if (!isPlainRange(to) && !(entry.isOwn && from === undefined && LOCAL.test(to))) {
    return change(Rank.alike, `dependency ${key} ${from ? `REPOINTED from ${from}` : 'points'} to ${to}`);
  }
  if (from === undefined) {
    if (entry.isOwn) return change(isSameRelease ? Rank.added : Rank.detail, `now depends on ${key} ${to}`);
    return isSameRelease ? change(Rank.alike, `now depends on ${key} ${to}, at the same version`) : [];
  }
  if (!isPlainRange(from) || compareVersions(to, from) < 0) {
    return change(Rank.alike, `dependency ${key} REPOINTED from ${from} to ${to}`, `${key} ${from} → ${to}`);
  }
  return change(Rank.counted, 'dependency follows an upgrade');
}

function describeField({ entry, key, from: [from], to }: Difference, isSameRelease: boolean, isNew: boolean): Change[] {
  const subject = `${entry.name} ${entry.version}`.trim();
  const told = to === undefined ? `no longer has ${key}: ${from}` : `${key}: ${from ? `${from} → ` : ''}${to}`;
  const change = (rank: number, what = told): Change[] => [
    { entry, rank, what, subject, near: key.slice(key.lastIndexOf('.') + 1) },
  ];
  if (key === 'dev' && to === 'true' && !isNew) return change(Rank.alike, 'now installed only for development');
  if (DESCRIBES.test(key)) return isSameRelease ? change(Rank.counted, `${key.split('.')[0]} changed`) : [];
  if (IS_SCRIPT.test(key) && to === 'true') return change(Rank.unusual, 'NEW INSTALL SCRIPT');
  const isHeld = isSameRelease || (entry.isOwn && !isNew);
  if (to === undefined && !isHeld) return [];
  if (RANGES.test(key) || (entry.isOwn && /^(?:version|BUNDLED WITH)$/.test(key))) {
    if (to === undefined) return change(Rank.detail);
    const isMarker = /\.(?:markers?|extras?|optional|python)$/.test(key) || /^\{"(?!.*"(?:git|url|path)")/.test(to);
    const isNewLink = entry.isOwn && from === undefined && LOCAL.test(to);
    if (!isPlainRange(to) && !isMarker && /[:/@]/.test(to)) return change(isNewLink ? Rank.added : Rank.alike);
    if (!isHeld) return [];
    const isLowered = from !== undefined && !isMarker && compareVersions(to, from) < 0;
    if (!entry.isOwn && !isMarker) return change(Rank.alike, `${told}, at the same version`);
    return change(isLowered ? Rank.alike : isMarker ? Rank.detail : from ? Rank.upgraded : Rank.added);
  }
  if (isNew && (COMMANDS.test(key) || (entry.isOwn && key === 'name') || told === 'type: library')) return [];
  if (OF_A_RELEASE.test(key)) return isHeld ? change(key.startsWith('autoload') ? Rank.alike : Rank.detail) : [];
  return change(Rank.alike);
}
