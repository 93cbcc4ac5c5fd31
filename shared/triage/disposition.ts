import type { FileDiff } from '../diff/file-diff.ts';
import type { FileEntry } from '../review/result.ts';
import { secretFileKind } from '../secrets/secret-files.ts';
import { pathsOf } from '../settings/base-files.ts';
import type { PathTest } from '../settings/globs.ts';
import { isSourceCode } from './paths.ts';

export type Outcome = Pick<FileEntry, 'disposition' | 'reason'>;

export interface Facts {
  isCritical: PathTest;
  requiresHuman: PathTest;
  generated: Map<FileDiff, string>;
  /** The first bytes of the head side of binary files. */
  binaryStarts: Map<string, string>;
}

/** Lines are never cut short, so a longer one would make a unit too dear to run. */
export const MAX_LINE_CHARS = 100_000;

const SUBMODULE = '160000';
const EXECUTABLE_NAME = /\.(?:exe|dll|so(?:\.\d+)*|dylib|node|wasm|jar|war|class|pyc|msi|apk|dex)$/i;
/** ELF, Windows, WebAssembly, Mach-O and Java, and a script with a binary payload. */
const EXECUTABLE_STARTS = ['\x7fELF', 'MZ', '\0asm', '\xcf\xfa\xed\xfe', '\xce\xfa\xed\xfe', '\xca\xfe\xba\xbe', '#!'];
const TEXT_NAME = /\.(?:json|ya?ml|toml|ini|xml|html?|css|properties|conf)$/i;
const ASSET_NAME = /\.(?:png|jpe?g|gif|webp|avif|ico|bmp|svg|pdf|eps|woff2?|[ot]tf|eot|mp[34]|wav|ogg|webm|zip|gz)$/i;

const unreviewed = (reason: string): Outcome => ({ disposition: 'unreviewed', reason });
const opaque = (reason: string): Outcome => ({ disposition: 'opaque', reason });

/** What will become of a file. Here `reviewed` means that a model is to read it. */
export function dispose(file: FileDiff, facts: Facts): Outcome {
  if (pathsOf(file).some(facts.requiresHuman)) return unreviewed('requireHuman: named by the settings');
  const generated = facts.generated.get(file);
  if (generated) return { disposition: 'generated', reason: generated };
  if (file.oldMode === SUBMODULE || file.newMode === SUBMODULE) return unreviewed('requireHuman: submodule');
  if (file.oldPath !== null) {
    // The diff of a move leaves out the lines that now stand in the critical path.
    if (facts.isCritical(file.path) && !facts.isCritical(file.oldPath)) {
      return unreviewed('requireHuman: renamed into a critical path');
    }
    // Its lines stay masked, so a model would not see the code.
    if (secretFileKind(file.oldPath) && isSourceCode(file.path)) {
      return unreviewed('requireHuman: source renamed from a secrets file');
    }
  }
  if (file.content === 'oversized') return unreviewed('too large');
  if (file.content === 'undecodable') return unreviewed('unknown text encoding');
  if (file.content === 'binary') return disposeBinary(file, facts.binaryStarts.get(file.path));
  if (file.hunks.length === 0) return opaque(describeLineless(file));
  if (file.hunks.some(({ lines }) => lines.some((line) => line.length > MAX_LINE_CHARS))) {
    return unreviewed('line too long');
  }
  return { disposition: 'reviewed', reason: null };
}

/** For a file whose lines are proved to be formatting. A rename or a mode change stays what it would be alone. */
export function disposeFormatted({ status, oldMode, newMode }: FileDiff): Outcome {
  if (status !== 'modified') return opaque(status === 'copied' ? 'copy and formatting' : 'rename and formatting');
  return oldMode === newMode ? { disposition: 'formatting', reason: null } : opaque('mode change and formatting');
}

function disposeBinary({ path, status, newMode }: FileDiff, start: string | undefined): Outcome {
  if (status === 'deleted') return opaque('binary');
  const isAsset = ASSET_NAME.test(path);
  // One NUL byte or a `-diff` attribute is enough for git to call source binary.
  if (isSourceCode(path) || TEXT_NAME.test(path)) return unreviewed('requireHuman: source that is not text');
  const isExecutable =
    EXECUTABLE_NAME.test(path) ||
    (start === undefined
      ? newMode === '100755' && !isAsset
      : EXECUTABLE_STARTS.some((magic) => start.startsWith(magic)));
  if (isExecutable) return unreviewed('requireHuman: binary executable');
  return !isAsset && start && isText(start) ? unreviewed('requireHuman: source that is not text') : opaque('binary');
}

function isText(start: string): boolean {
  if (start.startsWith('\xff\xfe') || start.startsWith('\xfe\xff')) return true;
  return [...start].filter((character) => character < '\t').length <= start.length / 200;
}

function describeLineless({ status }: FileDiff): string {
  if (status === 'renamed') return 'pure rename';
  if (status === 'copied') return 'pure copy';
  return status === 'modified' ? 'mode change' : 'empty file';
}
