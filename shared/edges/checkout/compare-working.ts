import { join } from 'node:path';
import { MAX_FILES } from '../../core/base/limits.ts';
import { decodePath } from '../../core/diff/decode.ts';
import { tooManyFiles } from '../../core/diff/too-large.ts';
import { isRegularFile, NO_OVERLAY, type Overlay } from './checkout-descriptor.ts';
import type { Comparison } from './comparison.ts';
import { type GitContext, git, nulTerminated, records } from './git.ts';
import type { Entry, PathStatus } from './path-status.ts';
import { readBlobs } from './read-blobs.ts';
import type { Repository } from './repository.ts';
import { makePatch, type Scratch, withScratch } from './scratch-repository.ts';
import { writeStandIns } from './stand-ins.ts';
import { isAhead, type WorkingStatus } from './working-status.ts';

export type WorkingMode = 'staged' | 'unstaged' | 'uncommitted';

/** Only the paths that the status lists; all others are as in HEAD on both sides. */
type Entries = Map<string, Entry | null>;

/** Keeps the descriptor of a change with many large files within the size of an upload. */
const MAX_OVERLAY_BYTES = 32 * 1024 * 1024;
const EQUIVALENT = { staged: 'git diff --cached', unstaged: 'git diff', uncommitted: 'git diff HEAD' };
/** The scratch index is a plain file, and a doubtful line ending is no reason to refuse. */
const PLAIN_INDEX = ['splitIndex', 'sparseCheckout', 'untrackedCache', 'safecrlf'].map((name) => `core.${name}=false`);

/** Compares two of HEAD, the index and the working tree, by building both sides in a scratch repository. */
export async function compareWorking(
  repository: Repository,
  status: WorkingStatus,
  mode: WorkingMode,
): Promise<Comparison> {
  const { commit, from = commit } = status;
  const about = { mode, rules: from ?? undefined, label: `${mode} changes`, hint: hintFor(status, mode) };
  const before = ({ head, index, start = head }: PathStatus): Entry | null => (mode === 'unstaged' ? index : start);
  // Data that git has stopped tracking shows as deleted, whatever is still on disk.
  const isOnDisk = (path: PathStatus): boolean => path.disk !== 'same' && !(path.isData && before(path));
  // The index holds no one version of an unmerged path, so the file with its conflict markers stands in.
  const readsDisk = (path: PathStatus): boolean => path.unmerged || (mode !== 'staged' && isOnDisk(path));
  const changed = status.paths.filter((path) => readsDisk(path) || (mode !== 'unstaged' && isAhead(path)));
  if (changed.length === 0) {
    return {
      ...about,
      patch: new Uint8Array(),
      base: { commit: from, overlay: NO_OVERLAY },
      head: { commit, overlay: NO_OVERLAY },
    };
  }
  if (changed.filter((path) => before(path) === null).length > MAX_FILES) throw tooManyFiles();

  const paths = status.paths.filter((path) => path.staged || isAhead(path) || readsDisk(path));
  const entriesBefore = (some: PathStatus[]): Entries => new Map(some.map((path) => [path.path, before(path)]));
  return withScratch(repository, async (scratch) => {
    const [baseTree, head] = await Promise.all([
      writeTree(scratch, entriesBefore(paths)),
      writeHeadIndex(scratch, status.context, paths, paths.filter(readsDisk)),
    ]);
    // Each side carries only what its commit does not hold.
    const uncommittedBase =
      mode === 'unstaged'
        ? paths.filter(({ staged, unmerged }) => staged || unmerged)
        : changed.filter(({ start, unmerged }) => from === commit && (unmerged || start !== undefined));
    for (const path of paths) if (!path.staged && !readsDisk(path)) head.delete(path.path);
    const withheld = paths.filter((path) => readsDisk(path) && path.disk === 'withheld');
    const equivalent = from === commit ? EQUIVALENT[mode] : `git diff ${from?.slice(0, 12)}`;
    const [patch, baseOverlay, headOverlay] = await Promise.all([
      makePatch(withIndex(scratch.reader, scratch, 'head'), ['diff-index', '--cached', baseTree], equivalent),
      readOverlay(scratch, entriesBefore(uncommittedBase)),
      readOverlay(scratch, head, new Set(withheld.map(({ path }) => path))),
    ]);
    return { ...about, patch, base: { commit: from, overlay: baseOverlay }, head: { commit, overlay: headOverlay } };
  });
}

function hintFor({ paths }: WorkingStatus, mode: WorkingMode): string | null {
  if (mode === 'staged') return 'Stage changes with `git add`, or pass --mode uncommitted.';
  return mode === 'unstaged' && paths.some(isAhead) ? 'To review what is staged, pass --mode staged.' : null;
}

async function writeTree(scratch: Scratch, entries: Entries): Promise<string> {
  const context = await writeIndex(scratch, 'base', entries);
  return (await git(context, ['write-tree', '--missing-ok'])).toString().trim();
}

/** Builds the head side: the user's index, with `fromDisk` as they are in the working tree. */
async function writeHeadIndex(
  scratch: Scratch,
  user: GitContext,
  paths: PathStatus[],
  fromDisk: PathStatus[],
): Promise<Entries> {
  const entries: Entries = new Map(paths.map(({ path, index }) => [path, index]));
  for (const { path, disk } of fromDisk) if (disk === 'gone') entries.set(path, null);
  const withheld = fromDisk.filter(({ disk }) => disk === 'withheld');
  for (const [path, entry] of await writeStandIns(scratch, withheld)) entries.set(path, entry);
  const present = fromDisk.filter(({ disk }) => disk === 'changed');
  const [context] = await Promise.all([writeIndex(scratch, 'head', entries), copyIndexBlobs(scratch, present)]);
  if (present.length === 0) return entries;

  const intoScratch = {
    cwd: user.cwd,
    env: { ...user.env, GIT_OBJECT_DIRECTORY: join(scratch.dir, 'objects') },
    config: [...(user.config ?? []), ...PLAIN_INDEX, 'core.compression=0'],
  };
  await git(
    withIndex(intoScratch, scratch, 'head'),
    ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'],
    {
      input: nulTerminated(present.map(({ path }) => path)),
    },
  );
  for (const path of entries.keys()) entries.set(path, null);
  for (const record of records(await git(context, ['ls-files', '--stage', '-z']))) {
    const [mode = '', id = ''] = record.split(' ', 2);
    entries.set(record.slice(record.indexOf('\t') + 1), { mode, id });
  }
  return entries;
}

/** Git leaves line endings alone in a file that was committed with CRLF, but only if it can read that version. */
async function copyIndexBlobs(scratch: Scratch, paths: PathStatus[]): Promise<void> {
  const input = paths.map(({ index }) => (index && isRegularFile(index.mode) ? `${index.id}\n` : '')).join('');
  if (input) await git(scratch.reader, ['pack-objects', '--quiet', '--window=0', 'objects/pack/pack'], { input });
}

async function writeIndex(scratch: Scratch, name: string, entries: Entries): Promise<GitContext> {
  const context = withIndex(scratch.writer, scratch, name);
  const lines = [...entries].flatMap(([path, entry]) => (entry ? `${entry.mode} ${entry.id}\t${path}` : []));
  if (lines.length > 0) await git(context, ['update-index', '-z', '--index-info'], { input: nulTerminated(lines) });
  return context;
}

async function readOverlay(scratch: Scratch, entries: Entries, withheld?: Set<string>): Promise<Overlay> {
  const removed: string[] = [];
  const files: { path: string; id: string | null }[] = [];
  for (const [path, entry] of entries) {
    if (entry && isRegularFile(entry.mode))
      files.push({ path: decodePath(path), id: withheld?.has(path) ? null : entry.id });
    else removed.push(decodePath(path));
  }
  const ids = files.flatMap(({ id }) => id ?? []);
  const blobs = await readBlobs(scratch.reader, ids, MAX_OVERLAY_BYTES);
  const contentOf = (id: string | null): string | null => (id && blobs.get(id)?.toString('base64')) ?? null;
  return { removed, files: files.map(({ path, id }) => ({ path, base64: contentOf(id) })) };
}

function withIndex(context: GitContext, scratch: Scratch, name: string): GitContext {
  return { ...context, env: { ...context.env, GIT_INDEX_FILE: join(scratch.dir, `${name}-index`) } };
}
