import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decodePath } from '../../core/diff/decode.ts';
import { dataStandIn } from '../../core/snapshot/untracked-data.ts';
import { git } from './git.ts';
import type { Entry, PathStatus } from './path-status.ts';
import type { Scratch } from './scratch-repository.ts';

/** Index entries that make git list each path as a binary change, with none of its content. */
export async function writeStandIns(scratch: Scratch, paths: PathStatus[]): Promise<Map<string, Entry>> {
  if (paths.length === 0) return new Map();
  // Each is unlike the others, or git could pair them as renames.
  for (const [at, { path, isData }] of paths.entries()) {
    await writeFile(join(scratch.dir, `stand-in-${at}`), isData ? dataStandIn(decodePath(path)) : `\0${path}`);
  }
  const input = paths.map((_, at) => `stand-in-${at}\n`).join('');
  const output = await git(scratch.writer, ['hash-object', '-w', '--no-filters', '--stdin-paths'], { input });
  const ids = output.toString().split('\n');
  return new Map(paths.map(({ path, diskMode }, at) => [path, { mode: diskMode ?? '100644', id: ids[at] ?? '' }]));
}
