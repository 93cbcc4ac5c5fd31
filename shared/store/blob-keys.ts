// The first segment says how long a blob is kept; the second keeps repositories apart.
import { digest } from '../hash.ts';

/** Blobs in these folders hold source code, and expire. Results are kept until their review is deleted. */
export const EXPIRING_FOLDERS = ['uploads', 'work'] as const;
export const SOURCE_RETENTION_DAYS = 30;

export function repoKey(repo: string): string {
  return digest(repo, 24);
}

export function uploadKey(repo: string, id: string): string {
  return `uploads/${repoKey(repo)}/${id}`;
}

export function reviewFolder(kind: 'work' | 'results', { repo, id }: { repo: string; id: string }): string {
  return `${kind}/${repoKey(repo)}/${id}/`;
}
