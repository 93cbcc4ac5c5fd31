import { promises as files, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type CommitObject, indexPack, readCommit, readObject } from 'isomorphic-git';
import { WinnowError } from '../../../core/base/errors.ts';
import { asBuffer } from '../../../core/diff/decode.ts';
import type { Allowance } from './allowance.ts';
import { weighPack } from './weigh-pack.ts';

export interface Commit extends CommitObject {
  id: string;
}

/** isomorphic-git's cache keeps every object that it has inflated, so it is dropped after this many bytes. */
const MAX_CACHED_BYTES = 96 * 2 ** 20;

/** isomorphic-git makes three file calls for every object, and waiting for the thread pool costs more than they do. */
const fs = {
  promises: {
    ...files,
    stat: async (path: string) => statSync(path),
    readdir: async (path: string) => readdirSync(path),
    readFile: async (path: string) => readFileSync(path),
  },
};

/** The fetched objects, as packs in a folder. */
export class ObjectStore {
  private readonly ids = new Set<string>();
  private readonly commits = new Map<string, Commit>();
  private packs = 0;
  private cache = {};
  private cachedBytes = 0;

  constructor(
    private readonly gitdir: string,
    private readonly allowance: Allowance,
  ) {}

  async addPack(bytes: AsyncIterable<Uint8Array>): Promise<void> {
    // Packs are searched by name. With the oldest first, deltas that reach into other packs cannot form a loop.
    const filepath = `objects/pack/pack-${String(this.packs++).padStart(3, '0')}.pack`;
    await files.mkdir(join(this.gitdir, 'objects/pack'), { recursive: true });
    await files.writeFile(join(this.gitdir, filepath), bytes);
    await this.sound(files.readFile(join(this.gitdir, filepath)).then((pack) => weighPack(pack, this.allowance)));
    const onProgress = (): void => this.allowance.checkTime();
    const { oids } = await this.sound(indexPack({ ...this.location(), dir: this.gitdir, filepath, onProgress }));
    for (const id of oids) this.ids.add(id);
  }

  has(id: string): boolean {
    return this.ids.has(id);
  }

  async read(oid: string): Promise<Buffer> {
    return (await this.readTyped(oid)).bytes;
  }

  /** The commit that an id names, through any tags. Undefined if it names something else. */
  async peel(oid: string): Promise<string | undefined> {
    if (!this.has(oid)) return undefined;
    const { type, bytes } = await this.readTyped(oid);
    if (type === 'tag') return this.peel(bytes.toString('latin1', 'object '.length, 'object '.length + 40));
    return type === 'commit' ? oid : undefined;
  }

  async commit(oid: string): Promise<Commit> {
    const known = this.commits.get(oid);
    if (known) return known;
    const { commit } = await this.sound(readCommit({ ...this.location(), oid }));
    this.commits.set(oid, { ...commit, id: oid });
    return { ...commit, id: oid };
  }

  private async readTyped(oid: string): Promise<{ type: string; bytes: Buffer }> {
    if (this.cachedBytes > MAX_CACHED_BYTES) {
      this.cache = {};
      this.cachedBytes = 0;
    }
    const { type, object } = await this.sound(readObject({ ...this.location(), oid, format: 'content' }));
    const bytes = asBuffer(object as Uint8Array);
    this.cachedBytes += bytes.length;
    return { type, bytes };
  }

  private location(): { fs: typeof fs; gitdir: string; cache: object } {
    return { fs, gitdir: this.gitdir, cache: this.cache };
  }

  private async sound<T>(reading: Promise<T>): Promise<T> {
    const result = await reading.catch((cause: unknown) => {
      throw cause instanceof WinnowError ? cause : damagedObjects();
    });
    this.allowance.checkTime();
    return result;
  }
}

export function damagedObjects(): WinnowError {
  return new WinnowError(
    'remote_failed',
    'The remote sent damaged or incomplete objects. Try again, and check that `git clone` works with it.',
  );
}
