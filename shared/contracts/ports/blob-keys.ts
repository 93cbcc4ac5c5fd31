// The first segment says how long a blob is kept; the second keeps repositories apart.

import { digest } from '../../core/base/hash.ts';
import type { SnapshotFormat, Submission, UploadSource } from '../../core/review/submission.ts';

/** Blobs in these folders hold source code, and expire. Results are kept until their review is deleted. */
export const EXPIRING_FOLDERS = ['uploads', 'work'] as const;
export const SOURCE_RETENTION_DAYS = 30;

export function repoKey(repo: string): string {
  return digest(repo, 24);
}

export function uploadKey(repo: string, id: string): string {
  return `uploads/${repoKey(repo)}/${id}`;
}

export interface SourceKeys {
  patch: string;
  snapshot: { key: string; format: SnapshotFormat } | undefined;
}

export function uploadedKeys(repo: string, { patch, snapshot }: UploadSource): SourceKeys {
  return {
    patch: uploadKey(repo, patch),
    snapshot: snapshot && { key: uploadKey(repo, snapshot.id), format: snapshot.format },
  };
}

/** Where an iteration's change is. Prepare stores what it fetches from a git remote as if it had been uploaded. */
export function sourceKeys(
  { repo, id }: { repo: string; id: string },
  { source, number }: Pick<Submission, 'source'> & { number: number },
): SourceKeys {
  if (source.kind === 'upload') return uploadedKeys(repo, source);
  const name = `${id}-${number}`;
  return {
    patch: uploadKey(repo, `${name}.patch`),
    snapshot: { key: uploadKey(repo, `${name}.archive`), format: 'archive' },
  };
}

export function keysOf({ patch, snapshot }: SourceKeys): string[] {
  return snapshot ? [patch, snapshot.key] : [patch];
}

export function reviewFolder(kind: 'work' | 'results', { repo, id }: { repo: string; id: string }): string {
  return `${kind}/${repoKey(repo)}/${id}/`;
}
