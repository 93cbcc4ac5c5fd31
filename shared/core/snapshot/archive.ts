import { z } from 'zod';
import { asBuffer } from '../diff/decode.ts';
import { checkHeader, damaged, decodeMembers, type Member, unpack } from './archive-format.ts';
import { type History, HistoryGaps } from './history.ts';
import { type LogEntry, MAX_LOG_ENTRIES, type Snapshot, type SnapshotSide } from './snapshot.ts';

const Log = z.array(z.object({ commit: z.string(), date: z.string(), subject: z.string() })).max(MAX_LOG_ENTRIES);

type Index = Record<Member['kind'], Map<string, Member>>;

/** @throws WinnowError `snapshot_unavailable`, here for a wrong header and on use for any other damage. */
export function openArchiveSnapshot(bytes: Uint8Array): Snapshot {
  const archive = asBuffer(bytes);
  checkHeader(archive);
  return new ArchiveSnapshot(archive);
}

class ArchiveSnapshot implements Snapshot {
  private index: Index | undefined;

  constructor(private readonly archive: Buffer) {}

  async list(): Promise<string[]> {
    return [...this.members('head').keys()].sort();
  }

  async read(side: SnapshotSide, paths: readonly string[]): Promise<Map<string, Uint8Array>> {
    const members = this.members(side);
    const found = new Map<string, Uint8Array>();
    for (const path of paths) {
      const member = members.get(path);
      if (member?.packed.length) found.set(path, unpack(member));
    }
    return found;
  }

  async log(): Promise<LogEntry[]> {
    const [member] = this.members('log').values();
    if (!member) throw damaged();
    try {
      return Log.parse(JSON.parse(unpack(member).toString()));
    } catch (cause) {
      throw damaged(cause);
    }
  }

  async history(): Promise<History | undefined> {
    const [series, gaps] = ['series', 'gaps'].map((name) => this.members('log').get(name));
    if (!series || !gaps) return undefined;
    try {
      return { ...HistoryGaps.parse(JSON.parse(unpack(gaps).toString())), series: unpack(series) };
    } catch (cause) {
      throw damaged(cause);
    }
  }

  private members(kind: Member['kind']): Map<string, Member> {
    this.index ??= readIndex(this.archive);
    return this.index[kind];
  }
}

function readIndex(archive: Buffer): Index {
  const index: Index = { head: new Map(), base: new Map(), log: new Map() };
  for (const member of decodeMembers(archive)) index[member.kind].set(member.path, member);
  return index;
}
