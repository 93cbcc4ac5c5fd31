// A viewer asks for one file after another, so the patches last read are kept parsed.
import type { DiffPage } from '../../shared/contracts/api/responses.ts';
import type { BlobStore } from '../../shared/contracts/ports/ports.ts';
import type { FileDiff } from '../../shared/core/diff/file-diff.ts';
import { parsePatch } from '../../shared/core/diff/parse-patch.ts';
import { maskHunks } from '../../shared/core/secrets/mask-hunks.ts';
import { maskingOrigins } from '../../shared/core/secrets/origins.ts';
import { pageOf } from '../service/paging.ts';

export interface ParsedPatch {
  /** Not masked. */
  files: FileDiff[];
  origins: Map<string, string>;
  bytes: number;
}

const MAX_KEPT_PATCHES = 20;
/** Of patch text. Parsed, it takes a few times as much. */
const MAX_KEPT_BYTES = 32 * 2 ** 20;

export class PatchReader {
  /** By blob key, least recently used first. */
  private readonly kept = new Map<string, ParsedPatch>();
  private readonly loading = new Map<string, Promise<ParsedPatch | undefined>>();

  constructor(
    private readonly blobs: BlobStore,
    private readonly maxBytes = MAX_KEPT_BYTES,
  ) {}

  /** Undefined if there is no such blob. Reads that overlap share one parse. */
  read(key: string): Promise<ParsedPatch | undefined> {
    const patch = this.loading.get(key) ?? this.load(key).finally(() => this.loading.delete(key));
    this.loading.set(key, patch);
    return patch;
  }

  private async load(key: string): Promise<ParsedPatch | undefined> {
    const known = this.kept.get(key);
    // Memory must not outlast a deletion or an expiry.
    const patch = known ? ((await this.blobs.has(key)) ? known : undefined) : await this.parse(key);
    this.kept.delete(key);
    if (patch && patch.bytes <= this.maxBytes) this.keep(key, patch);
    return patch;
  }

  private async parse(key: string): Promise<ParsedPatch | undefined> {
    const bytes = await this.blobs.get(key);
    if (!bytes) return undefined;
    const files = await parsePatch(bytes);
    return { files, origins: maskingOrigins(files), bytes: bytes.byteLength };
  }

  private keep(key: string, patch: ParsedPatch): void {
    this.kept.set(key, patch);
    let total = [...this.kept.values()].reduce((sum, { bytes }) => sum + bytes, 0);
    for (const [oldest, { bytes }] of this.kept) {
      if (total <= this.maxBytes && this.kept.size <= MAX_KEPT_PATCHES) return;
      this.kept.delete(oldest);
      total -= bytes;
    }
  }
}

export function maskedPage({ files, origins }: ParsedPatch, query: { path?: string; cursor?: string }): DiffPage {
  const wanted = files.filter(({ path }) => query.path === undefined || path === query.path);
  const { items, cursor } = pageOf(wanted, query.cursor, (file) => {
    const { path, oldPath, status, content } = file;
    return { path, oldPath, status, content, hunks: maskHunks(file, origins.get(path)).hunks };
  });
  return { files: items, cursor };
}
