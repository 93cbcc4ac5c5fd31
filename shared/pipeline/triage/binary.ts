// Files that git calls binary. One NUL byte or a `-diff` attribute is enough for that, so source can be among them.
import { ASSET_NAME, EXECUTABLE_NAME, hasBinaryName } from '../../core/diff/binary-names.ts';
import type { FileDiff } from '../../core/diff/file-diff.ts';
import { isPointer } from '../../core/diff/lfs.ts';
import { folderOf, nameOf } from '../../core/diff/paths.ts';
import {
  isConfiguration,
  isData,
  isExample,
  isLockFile,
  isSourceCode,
  isTest,
  steersReviews,
} from '../../core/settings/path-kinds.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import { readStarts } from './read-starts.ts';

/** ELF, Windows, WebAssembly, Mach-O and Java, and a script with a binary payload. */
const EXECUTABLE_STARTS = ['\x7fELF', 'MZ', '\0asm', '\xcf\xfa\xed\xfe', '\xce\xfa\xed\xfe', '\xca\xfe\xba\xbe', '#!'];
const TEXT_NAME = /\.(?:json|ya?ml|toml|ini|xml|html?|css|properties|conf|cfg|mdx?)$/i;
/** With no content to look at, these names too must count as source. */
const UNSEEN_TEXT_NAME = /\.(?:ipynb|tmpl|tpl|j2|patch|diff|proto|graphql|hcl|service|env)$|(?:^|\/)CMakeLists\.txt$/i;
/** JSON or XML of this size is a data set. */
const LEAST_DATA_BYTES = 100_000;

/** These can hold secrets or people's data, and no check can look inside. */
const STORE = /(?<!\bdebug)\.(?:p12|pfx|jks|keystore|kdbx|sqlite3?)$/i;
const NOT_TEXT = 'source that is not text';
const IN_LFS = 'stored in Git LFS, and may be source';

const extensionOf = (path: string): string | undefined => /\.[^./]*$/.exec(path)?.[0];

/** A pure rename has no "Binary files" line, and can still turn data into a program. */
function isRetyped({ path, oldPath, hunks }: FileDiff): boolean {
  return oldPath !== null && hunks.length === 0 && extensionOf(path) !== extensionOf(oldPath);
}

/** The binary files that a person has to look at, each with the reason. */
export async function findSuspectBinaries(
  files: FileDiff[],
  snapshot: Snapshot | undefined,
): Promise<Map<FileDiff, string>> {
  const candidates = files.filter(
    (file) =>
      file.status !== 'deleted' && (file.content === 'binary' || isRetyped(file)) && !followsManifest(file, files),
  );
  const edited = candidates.filter(({ status, content }) => status !== 'added' && content === 'binary');
  const [heads, bases] = await Promise.all([
    readStarts(
      snapshot,
      'head',
      candidates.map(({ path }) => path),
    ),
    readStarts(
      snapshot,
      'base',
      edited.map(({ path, oldPath }) => oldPath ?? path),
    ),
  ]);
  const suspects = new Map<FileDiff, string>();
  for (const file of candidates) {
    const start = heads.get(file.path);
    const baseStart = bases.get(file.oldPath ?? file.path);
    const isBinary = file.content === 'binary' || start?.includes('\0');
    const reason =
      file.lfs || (!isBinary && isPointer(start ?? ''))
        ? suspicionOfPointer(file, baseStart)
        : isBinary && suspicionOf(file, start, baseStart);
    if (reason) suspects.set(file, reason);
  }
  return suspects;
}

/** Bun rewrites its binary lock file whenever a package.json at or below it changes. */
function followsManifest({ path }: FileDiff, files: FileDiff[]): boolean {
  const isManifest = (other: FileDiff): boolean =>
    nameOf(other.path) === 'package.json' && other.path.startsWith(folderOf(path));
  return nameOf(path) === 'bun.lockb' && files.some(isManifest);
}

/** Judges what the pointer stands for, of which only the name, the mode and the size are known. */
function suspicionOfPointer({ path, newMode, lfs }: FileDiff, baseStart = ''): string | undefined {
  if (EXECUTABLE_NAME.test(path)) return 'binary executable';
  if (isConfiguration(path) || isLockFile(path)) return ASSET_NAME.test(path) ? undefined : IN_LFS;
  const isInDataFolder = isTest(path) || /(?:^|\/)data(?:sets?)?\//i.test(path);
  const isDataSet = /\.(?:json|xml|txt)$/i.test(path) && (isInDataFolder || (lfs?.size ?? 0) >= LEAST_DATA_BYTES);
  if (isDataSet || isData(path) || ASSET_NAME.test(path)) return undefined;
  if (newMode === '100755') return 'binary executable';
  if (hasBinaryName(path)) return undefined;
  const wasText = !isPointer(baseStart) && isText(baseStart);
  return isNamedAsText(path) || UNSEEN_TEXT_NAME.test(path) || isBare(path) || wasText ? IN_LFS : undefined;
}

function suspicionOf({ path, newMode }: FileDiff, headStart: string | undefined, baseStart = ''): string | undefined {
  if (isNamedAsText(path)) return NOT_TEXT;
  if (STORE.test(path) && !isTest(path) && !isExample(path)) return 'key store or database';
  if (headStart === '') return 'binary file emptied';
  const start = headStart ?? '';
  if (EXECUTABLE_NAME.test(path) || EXECUTABLE_STARTS.some((magic) => start.startsWith(magic))) {
    return 'binary executable';
  }
  if (ASSET_NAME.test(path)) return undefined;
  if (newMode === '100755') return 'binary executable';
  return isBare(path) || isText(start) || (isText(baseStart) && !isPointer(baseStart)) ? NOT_TEXT : undefined;
}

/** Scripts and build files often have no extension, and so do the samples of a fuzzer. */
function isBare(path: string): boolean {
  return !nameOf(path).includes('.') && !isTest(path);
}

export function isNamedAsText(path: string): boolean {
  if (isSourceCode(path) || TEXT_NAME.test(path) || isLockFile(path) || steersReviews(path)) return true;
  return isConfiguration(path) && !ASSET_NAME.test(path);
}

function isText(start: string): boolean {
  if (start.startsWith('\xff\xfe') || start.startsWith('\xfe\xff')) return true;
  return start !== '' && [...start].filter((character) => character < '\t').length <= start.length / 200;
}
