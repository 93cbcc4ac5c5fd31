// What well-known filters store, told without running any program that a repository's settings name.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { decodePath } from '../../core/diff/decode.ts';
import { type GitContext, tryGit } from './git.ts';

export interface FilteredFile {
  /** One character for each byte. */
  path: string;
  location: Buffer;
  size: number;
  filter: string;
  /** The blob in the index. It has no bytes if it is missing or large. */
  stored: { id: string; bytes: Buffer | undefined } | null;
}

const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n(?:.*\n)*?oid sha256:(\w{64})\nsize (\d+)\n/;
const GIT_CRYPT = /^git-crypt(?:-([\w-]+))?$/;
/** As far as git looks for a NUL. */
const SNIFFED_BYTES = 8000;

const startOf = ({ stored }: FilteredFile): string => stored?.bytes?.toString('latin1', 0, SNIFFED_BYTES) ?? '';

/** Whether a commit holds a pointer or ciphertext for the file. A new file has only its filter's name to go by. */
export function isStoredAsAnotherKind(file: FilteredFile): boolean {
  const start = startOf(file);
  return /^lfs$|crypt/.test(file.filter) || LFS_POINTER.test(start) || start.includes('\0');
}

/** False also when that cannot be told. */
export async function matchesStoredForm(context: GitContext, file: FilteredFile): Promise<boolean> {
  if (!file.stored) return false;
  const [, oid, size] = LFS_POINTER.exec(startOf(file)) ?? [];
  if (oid) return Number(size) === file.size && (await sha256(file.location)) === oid;
  const crypt = GIT_CRYPT.exec(file.filter);
  if (!crypt) return false;
  // Only git-crypt has the key. Its encryption is deterministic, and it writes nothing to the repository.
  const clean = `filter.${file.filter}.clean=git-crypt clean${crypt[1] ? ` --key-name=${crypt[1]}` : ''}`;
  // Git skips `clean` for a filter that has a `process`, even an empty one.
  const config = [...(context.config ?? []).filter((setting) => setting !== `filter.${file.filter}.process=`), clean];
  if ((await tryGit({ ...context, config }, ['config', `filter.${file.filter}.process`])).ok) return false;
  const input = `${JSON.stringify(decodePath(file.path))}\n`;
  const { stdout } = await tryGit({ ...context, config }, ['hash-object', '--stdin-paths'], { input });
  return stdout.toString().trim() === file.stored.id;
}

async function sha256(location: Buffer): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(location)) hash.update(chunk);
  return hash.digest('hex');
}
