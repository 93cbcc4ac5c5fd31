// What became of each package between two readings of a lock file.
import { groupBy } from '../../../../core/base/group-by.ts';
import { type Change, Rank } from './change.ts';
import { compareDetails } from './details.ts';
import type { Entry } from './entry.ts';
import { compareVersions, majorOf } from './versions.ts';

/** Each version is compared with every other of its name. */
const MOST_VERSIONS = 1000;

const nameOf = ({ name }: Entry): string => name;
const sourceOf = ({ source }: Entry): string => source || 'the default registry';

export function compare(base: Entry[], head: Entry[]): Change[] {
  const [before, after] = [groupBy(base, nameOf), groupBy(head, nameOf)];
  const sources = new Set(base.map(({ source }) => source));
  const changes = [...new Set([...after.keys(), ...before.keys()])].flatMap((name) => {
    const [olds, news] = [before.get(name) ?? [], after.get(name) ?? []];
    if (olds.length + news.length > MOST_VERSIONS) throw new Error('One name has too many entries.');
    return compareName(olds, news, sources);
  });
  // A downgraded package need not be named again by each of its dependents.
  const told = new Set(changes.flatMap(({ what, subject }) => (what === 'DOWNGRADED' ? subject : [])));
  return changes.filter(({ follows }) => !follows || !told.has(follows));
}

/** @param sources Those that the base used. */
function compareName(olds: Entry[], news: Entry[], sources: Set<string>): Change[] {
  const releaseOf = ({ version, source, realName }: Entry): string => JSON.stringify([version, source, realName]);
  const [before, after] = [groupBy(olds, releaseOf), groupBy(news, releaseOf)];
  const gone = [...before].flatMap(([release, [entry]]) => (entry && !after.has(release) ? entry : []));
  const replaced = new Set<Entry>();
  const changes = [...after].flatMap(([release, copies]) => {
    const [entry] = copies;
    if (!entry) return [];
    const old = before.get(release)?.[0] ?? predecessor(entry, gone);
    if (old) replaced.add(old);
    const oldCopies = (old && before.get(releaseOf(old))) ?? [];
    return [
      ...describeMove(entry, old, olds, sources),
      ...copies.flatMap((copy) => describeIntegrity(copy, oldCopies)),
      ...compareDetails(oldCopies, copies),
      ...copies.flatMap((copy) => describeSpecifiers(copy, olds)),
    ];
  });
  const removed = gone
    .filter((entry) => !replaced.has(entry))
    .map((entry): Change => {
      const [rank, what] = entry.isQuiet ? [Rank.counted, 'checksum or setting removed'] : [Rank.removed, 'removed'];
      return { entry, rank, what, subject: label(entry), isRemoved: true };
    });
  return [...changes, ...removed];
}

function predecessor(entry: Entry, gone: Entry[]): Entry | undefined {
  const likeness = (old: Entry): number =>
    8 * Number(old.version === entry.version) +
    4 * Number(old.source === entry.source) +
    2 * Number(majorOf(old.version) === majorOf(entry.version)) +
    Number(compareVersions(old.version, entry.version) < 0);
  const scored = gone.map((old) => ({ old, score: likeness(old) }));
  return scored.sort((a, b) => b.score - a.score || compareVersions(b.old.version, a.old.version))[0]?.old;
}

const label = ({ name, version }: Entry): string => `${name} ${version}`.trim();

function describeMove(entry: Entry, old: Entry | undefined, olds: Entry[], sources: Set<string>): Change[] {
  const changes: Change[] = [];
  const { name, version, source, realName } = entry;
  const subject = old && old.version !== version ? `${label(old)} → ${version}` : label(entry);
  const tell = (rank: number, what: string): void => void changes.push({ entry, rank, what, subject });
  if (realName !== old?.realName) tell(Rank.unusual, `${old ? 'now ' : ''}an alias that installs ${realName ?? name}`);
  if (old && old.source !== source) tell(Rank.alike, `RE-SOURCED from ${sourceOf(old)} to ${sourceOf(entry)}`);
  if (!old) {
    const highest = olds
      .map((each) => each.version)
      .sort(compareVersions)
      .at(-1);
    const beside = highest && compareVersions(version, highest) < 0 ? `, below its ${highest}` : '';
    if (entry.isQuiet && !source) tell(Rank.counted, 'checksum or setting added');
    else if (source) tell(entry.isUsualSource || sources.has(source) ? Rank.added : Rank.alike, `added from ${source}`);
    else changes.push({ entry, rank: Rank.added, what: 'added', subject: subject + beside });
  } else if (old.version !== version) {
    if (entry.isQuiet) tell(Rank.counted, 'checksum of a manifest replaced');
    else if (compareVersions(version, old.version) < 0) tell(Rank.unusual, 'DOWNGRADED');
    else tell(majorOf(version) === majorOf(old.version) ? Rank.upgraded : Rank.major, 'upgraded');
  }
  return changes;
}

function describeIntegrity(entry: Entry, olds: Entry[]): Change[] {
  const known = new Set(olds.flatMap(({ integrity }) => integrity));
  const change = (rank: number, what: string): Change[] => [
    { entry, rank, what, subject: label(entry), near: entry.integrity.find((hash) => !known.has(hash)) },
  ];
  const isSameVersion = olds[0]?.version === entry.version;
  if (entry.integrity.length === 0) {
    const wasBare = olds.every(({ integrity }) => integrity.length === 0);
    const isAsBefore = isSameVersion && olds.some(({ integrity }) => integrity.length === 0);
    return wasBare || isAsBefore ? [] : change(Rank.unusual, 'INTEGRITY DROPPED');
  }
  if (!isSameVersion) return [];
  const fresh = entry.integrity.filter((hash) => !known.has(hash));
  const kept = entry.integrity.length - fresh.length;
  const kindOf = (hash: string): string | undefined => /^(?:(?:sha|md|h)\w+[-:=]|\d+c?\d?\/)/.exec(hash)?.[0];
  if (fresh.length === 0) {
    const isFewer = olds.every(({ integrity }) => integrity.length > kept);
    return isFewer ? change(Rank.alike, 'some hashes dropped at the same version') : [];
  }
  if (known.size === 0) return change(Rank.counted, 'integrity added');
  const kinds = new Set([...known].map(kindOf));
  if (!fresh.some((hash) => kinds.has(kindOf(hash)))) {
    return change(Rank.alike, `rehashed as ${kindOf(fresh[0] ?? '') ?? 'another kind'} at the same version`);
  }
  const isGain = kept > 0 && kept >= known.size;
  return change(
    Rank.unusual,
    isGain ? 'more hashes accepted at the same version' : 'INTEGRITY CHANGED at the same version',
  );
}

function describeSpecifiers(entry: Entry, olds: Entry[]): Change[] {
  return (entry.specifiers ?? []).flatMap((specifier): Change[] => {
    const old = olds.find(({ specifiers }) => specifiers?.includes(specifier));
    if (old?.version === entry.version && old.source === entry.source && old.realName === entry.realName) return [];
    const isElsewhere = old && (old.source !== entry.source || old.realName !== entry.realName);
    if (!old || !(isElsewhere || compareVersions(entry.version, old.version) < 0)) {
      return [{ entry, rank: Rank.counted, what: 'specifier added or raised', subject: specifier }];
    }
    const subject = `${specifier} from ${old.version} to ${entry.realName ?? ''} ${entry.version}`.replace('  ', ' ');
    const what = `specifier REPOINTED${isElsewhere ? ` to ${sourceOf(entry)}` : ''}`;
    const follows = isElsewhere ? undefined : `${label(old)} → ${entry.version}`;
    return [{ entry, rank: isElsewhere ? Rank.alike : Rank.unusual, what, subject, follows }];
  });
}
