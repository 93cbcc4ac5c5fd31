import { messageOf, WinnowError } from '../../core/base/errors.ts';
import { once } from '../../core/base/once.ts';
import { asBuffer, decodePath } from '../../core/diff/decode.ts';
import { holdsRules, withRulesOf } from '../../core/snapshot/base-rules.ts';
import type { History } from '../../core/snapshot/history.ts';
import { type LogEntry, MAX_LOG_ENTRIES, type Snapshot, type SnapshotSide } from '../../core/snapshot/snapshot.ts';
import { CheckoutDescriptor, isRegularFile } from './checkout-descriptor.ts';
import { type GitContext, git, records, tryGit } from './git.ts';
import { readBlobs } from './read-blobs.ts';
import { readHistory } from './read-history.ts';
import { withScratch } from './scratch-repository.ts';

/** A file is a blob of the repository, or is carried by the descriptor. */
type Files = Map<string, { id?: string; base64?: string | null }>;

/** @throws WinnowError `snapshot_unavailable`, here for a bad descriptor and on use if the repository is gone. */
export function openCheckoutSnapshot(descriptor: Uint8Array): Snapshot {
  return new CheckoutSnapshot(parseDescriptor(descriptor));
}

class CheckoutSnapshot implements Snapshot {
  private readonly context: GitContext;
  private readonly sides: Partial<Record<SnapshotSide, Promise<Files>>> = {};
  readonly log = once(() => this.available(this.readLog()));

  constructor(private readonly descriptor: CheckoutDescriptor) {
    this.context = { cwd: descriptor.gitDir, env: { GIT_DIR: descriptor.gitDir } };
  }

  async list(): Promise<string[]> {
    return [...(await this.files('head')).keys()].sort();
  }

  async read(side: SnapshotSide, paths: readonly string[]): Promise<Map<string, Uint8Array>> {
    const files = await this.files(side);
    const ids = paths.flatMap((path) => files.get(path)?.id ?? []);
    const blobs = await this.available(this.readBlobs(ids));
    const found = new Map<string, Uint8Array>();
    for (const path of paths) {
      const { id, base64 } = files.get(path) ?? {};
      const bytes = typeof base64 === 'string' ? Buffer.from(base64, 'base64') : id && blobs.get(id);
      if (bytes) found.set(path, bytes);
      else if (id && side === 'base' && holdsRules(path)) await this.requireBlob(path, id);
    }
    return found;
  }

  async history(): Promise<History | undefined> {
    const atHead = new Set([...(await this.files('head')).values()].map(({ id }) => id));
    return this.available(readHistory(this.context, this.descriptor, atHead));
  }

  private files(side: SnapshotSide): Promise<Files> {
    this.sides[side] ??= this.available(this.readSide(side));
    return this.sides[side];
  }

  private async readSide(side: SnapshotSide): Promise<Files> {
    const { commit, overlay } = this.descriptor[side];
    const tree = await this.readTree(commit);
    const files = new Map(tree);
    for (const path of overlay.removed) files.delete(path);
    for (const { path, base64 } of overlay.files) files.set(path, { base64 });
    const { rules } = this.descriptor;
    if (side === 'head' || !rules) return files;
    return withRulesOf(rules === commit ? tree : await this.readTree(rules), files);
  }

  private async readTree(commit: string | null): Promise<Files> {
    const files: Files = new Map();
    if (!commit) return files;
    for (const record of records(await git(this.context, ['ls-tree', '-r', '-z', '--full-tree', commit]))) {
      const tab = record.indexOf('\t');
      const [mode = '', , id = ''] = record.slice(0, tab).split(' ');
      if (isRegularFile(mode)) files.set(decodePath(record.slice(tab + 1)), { id });
    }
    return files;
  }

  /** Rules that a partial clone has not fetched must not pass for no rules. */
  private async requireBlob(path: string, id: string): Promise<void> {
    if ((await tryGit(this.context, ['cat-file', '-e', id])).ok) return;
    throw new WinnowError(
      'missing_objects',
      `This clone lacks the base's ${path}. If it is a partial clone, run \`git show ${id}\` to fetch it.`,
    );
  }

  private async readBlobs(ids: string[]): Promise<Map<string, Buffer>> {
    try {
      return await readBlobs(this.context, ids);
    } catch (error) {
      if (!(error instanceof WinnowError && error.code === 'unfetched_object')) throw error;
      // In a partial clone, git gives up at a blob that it may not fetch. Seen from outside, that blob is just missing.
      const objects = { commonDir: this.descriptor.gitDir, objectFormat: ids[0]?.length === 64 ? 'sha256' : 'sha1' };
      return withScratch(objects, ({ reader }) => readBlobs(reader, ids));
    }
  }

  private async readLog(): Promise<LogEntry[]> {
    const { commit } = this.descriptor.head;
    if (!commit) return [];
    const options = [`--max-count=${MAX_LOG_ENTRIES}`, '--encoding=UTF-8', '--format=%H %aI %s'];
    const output = await git(this.context, ['rev-list', ...options, commit, '--']);
    return output
      .toString()
      .split('\n')
      .filter((line) => line !== '' && !line.startsWith('commit '))
      .map((line) => {
        const [id = '', date = '', ...words] = line.split(' ');
        return { commit: id, date, subject: words.join(' ') };
      });
  }

  private async available<T>(reading: Promise<T>): Promise<T> {
    try {
      return await reading;
    } catch (error) {
      if (isDiskFull(error)) {
        const message = `The temporary folder's disk is full (${messageOf(error)}). Make room, or set TMPDIR to another.`;
        throw new WinnowError('snapshot_unavailable', message, { cause: error });
      }
      throw new WinnowError(
        'snapshot_unavailable',
        `The repository at ${this.descriptor.gitDir} was moved or no longer holds this change. Run \`winnow review\` in it again. (${messageOf(error)})`,
        { cause: error },
      );
    }
  }
}

function isDiskFull(error: unknown): boolean {
  return ['ENOSPC', 'disk_full'].includes((error as NodeJS.ErrnoException).code ?? '');
}

function parseDescriptor(bytes: Uint8Array): CheckoutDescriptor {
  try {
    return CheckoutDescriptor.parse(JSON.parse(asBuffer(bytes).toString()));
  } catch (error) {
    throw new WinnowError(
      'snapshot_unavailable',
      'The stored snapshot is damaged or from another version of Winnow. Run `winnow review` in the repository again.',
      { cause: error },
    );
  }
}
