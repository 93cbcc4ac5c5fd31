// The local counterpart of the bucket's lifecycle rules.
import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { EXPIRING_FOLDERS, SOURCE_RETENTION_DAYS } from '../shared/store/blob-keys.ts';

const DAY_MS = 86_400_000;

const modifiedAt = (path: string): Promise<number | undefined> =>
  stat(path).then(
    ({ mtimeMs }) => mtimeMs,
    () => undefined,
  );

/** Removes stored source that has expired, at most once a day. */
export async function expireBlobs(blobDir: string, stampFile: string, now = Date.now()): Promise<void> {
  if (now - ((await modifiedAt(stampFile)) ?? 0) < DAY_MS) return;
  await writeFile(stampFile, '');
  for (const folder of EXPIRING_FOLDERS) {
    const entries = await readdir(join(blobDir, folder), { recursive: true, withFileTypes: true }).catch(() => []);
    for (const entry of entries.filter((candidate) => candidate.isFile())) {
      const path = join(entry.parentPath, entry.name);
      if (now - ((await modifiedAt(path)) ?? now) > SOURCE_RETENTION_DAYS * DAY_MS) await rm(path, { force: true });
    }
  }
}
