// A lock file as the packages that it adds, removes, moves or takes from elsewhere.

import { grouped } from '../../../../core/base/text.ts';
import type { FileDiff } from '../../../../core/diff/file-diff.ts';
import { nameOf } from '../../../../core/diff/paths.ts';
import { isLockFile } from '../../../../core/settings/path-kinds.ts';
import { pieceSize } from '../../pieces/piece.ts';
import type { Shown, View } from '../view.ts';
import { readBundler } from './bundler.ts';
import { readCargo } from './cargo.ts';
import { type Change, Rank } from './change.ts';
import { compare } from './compare.ts';
import { readComposer } from './composer.ts';
import type { Entry, Reader } from './entry.ts';
import { checkEntries, hostsOfAll } from './entry-checks.ts';
import { readGoSum } from './go.ts';
import { checkHostsByLine } from './hosts.ts';
import { readNpm } from './npm.ts';
import { placesIn } from './places.ts';
import { readPnpm } from './pnpm.ts';
import { readPoetry, readUv } from './python.ts';
import { hunksOf, tell } from './tell.ts';
import { readYarn } from './yarn.ts';

const READERS: Record<string, Reader> = {
  'package-lock.json': readNpm,
  'npm-shrinkwrap.json': readNpm,
  'pnpm-lock.yaml': readPnpm,
  'yarn.lock': readYarn,
  'Cargo.lock': readCargo,
  'go.sum': readGoSum,
  'go.work.sum': readGoSum,
  'poetry.lock': readPoetry,
  'uv.lock': readUv,
  'Gemfile.lock': readBundler,
  'composer.lock': readComposer,
};

/** A diff this short says more as it is than a count of it would. */
const SHORT_DIFF_CHARS = 4000;

export const lockView: View = {
  name: 'lock',
  covers: isLockFile,
  async show({ file, hunks, sides }) {
    const texts = await sides();
    const read = READERS[nameOf(file.path)];
    const shown = texts && read && (await showPackages(file, texts, read).catch(() => undefined));
    if (shown) return shown;
    const hits = checkHostsByLine(file, texts?.base);
    return hits.length > 0 ? { hunks, remark: "a lock file's own lines", hits } : undefined;
  },
};

async function showPackages(
  file: FileDiff,
  texts: { base: string; head: string },
  read: Reader,
): Promise<Shown | undefined> {
  const entriesIn = async (text: string): Promise<Entry[]> => (text.trim() === '' ? [] : read(text));
  const [base, head] = [await entriesIn(texts.base), await entriesIn(texts.head)];
  const [inBase, inHead] = [placesIn(file, base, 'removed'), placesIn(file, head, 'added')];
  const hits = checkEntries(file.path, base, head, inHead);
  const changes = compare(base, head);
  const isEventful = hits.length > 0 || changes.some(({ rank }) => rank < Rank.counted);
  if (!isEventful && pieceSize(file) < SHORT_DIFF_CHARS) return undefined;
  // A file without packages is no lock file, whatever its comments hold.
  if (base.length + head.length === 0) return undefined;

  const lineOf = ({ entry, near, isRemoved }: Change): number => (isRemoved ? inBase : inHead)(entry, near);
  const { rows, counts } = tell(changes, lineOf);
  const flagged = hits.map(({ title, startLine }) => ({ text: title, line: startLine }));
  const totals = [
    ...(base.length === 0 ? [describeNewFile(head)] : []),
    ...(counts.length > 0 ? [`Not listed: ${counts.join(', ')}`] : []),
    ...(changes.length + hits.length === 0
      ? ['No package changed: only order, layout, comments, copies or how an address is spelled']
      : []),
  ].map((text) => ({ text, line: 1, isRemoved: head.length === 0 }));
  return {
    hunks: hunksOf([...flagged, ...rows, ...totals]),
    remark:
      "a lock file's changes in words, the unusual first; packages are from the default registry unless it says so",
    hits,
  };
}

function describeNewFile(entries: Entry[]): string {
  const count = entries.filter(({ isOwn, isQuiet }) => !isOwn && !isQuiet).length;
  const hosts = [...hostsOfAll(entries)].join(', ') || 'the default registry';
  return `A new lock file of ${grouped(count)} packages, which downloads from ${hosts}`;
}
