// The change chooses its names, so a name alone does not show that a file was built.
import type { FileDiff } from '../../core/diff/file-diff.ts';
import { wordsOf } from '../../core/review/blocks.ts';
import {
  buildOutputKind,
  isConfiguration,
  isDocumentation,
  isLockFile,
  isTest,
} from '../../core/settings/path-kinds.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';

/** Nothing runs these. */
const DESCRIBES_A_BUILD = /\.(?:map|tsbuildinfo)$/;
/** Minifiers and compilers make up shorter names. */
const LEAST_WORD_CHARS = 4;
const KEYWORDS = new Set(
  'const function return export exports default import require module strict void this null true false'.split(' '),
);
/** With more new words than this, a dependency was bundled anew. A hand's edit has fewer, and is cheap to read. */
const MANY_NEW_WORDS = 200;

const isNewPath = ({ status }: FileDiff): boolean => status !== 'modified' && status !== 'deleted';

function wordsIn({ hunks }: FileDiff, signs: string): Set<string> {
  const words = new Set<string>();
  for (const line of hunks.flatMap(({ lines }) => lines)) {
    if (signs.includes(line[0] ?? '')) for (const word of wordsOf(line)) words.add(word);
  }
  return words;
}

/** Returns a test of whether a file with the name of build output follows from the rest of the change. */
export async function buildOutputTest(
  files: FileDiff[],
  snapshot: Snapshot | undefined,
): Promise<(file: FileDiff) => boolean> {
  const named = files.filter(({ path }) => buildOutputKind(path) && !path.split('/').includes('..'));
  if (named.length === 0) return () => false;
  const newPaths = new Set(files.filter(isNewPath).map(({ path }) => path));
  const unchanged = named.some(isNewPath) ? ((await snapshot?.list()) ?? []) : [];
  const basePaths = [...unchanged, ...files.map(({ path }) => path)]
    .filter((path) => !newPaths.has(path))
    .concat(files.flatMap(({ oldPath }) => oldPath ?? []));
  const knownKinds = new Set(basePaths.map(buildOutputKind));

  const inputs = files.filter(({ path }) => ![buildOutputKind, isDocumentation, isTest].some((test) => test(path)));
  const inputWords = new Set(inputs.flatMap((file) => [...wordsIn(file, '+- ')]));
  const mayRebundle = inputs.some(({ path }) => isLockFile(path) || isConfiguration(path));
  // A bundle whose name holds its hash is one file deleted and another added.
  const outputWords = new Set(named.flatMap((file) => [...wordsIn(file, '- ')]));
  const isExplained = (file: FileDiff): boolean => {
    if (file.content !== 'text') return mayRebundle || file.content === 'oversized';
    const isKnown = (word: string): boolean => [KEYWORDS, inputWords, outputWords].some((words) => words.has(word));
    const fresh = [...wordsIn(file, '+')].filter((word) => word.length >= LEAST_WORD_CHARS && !isKnown(word));
    return fresh.length === 0 || (mayRebundle && fresh.length > MANY_NEW_WORDS);
  };
  const isNamed = new Set(named);
  return (file) => {
    if (!isNamed.has(file)) return false;
    if (file.status !== 'deleted') {
      const isRegular = file.newMode === null || file.newMode.startsWith('100');
      if (!isRegular || file.content === 'binary' || !knownKinds.has(buildOutputKind(file.path))) return false;
    }
    return DESCRIBES_A_BUILD.test(file.path) || (inputs.length > 0 && isExplained(file));
  };
}
