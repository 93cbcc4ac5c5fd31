import type { FileDiff } from '../diff/file-diff.ts';
import { isTemplate, secretFileKind } from './secret-files.ts';

/** Shorter lines, such as PORT=80, turn up anywhere. */
const TELLING_LINE_CHARS = 16;

const linesOf = ({ hunks }: FileDiff): string[] =>
  hunks.flatMap(({ lines }) => lines.map((line) => line.slice(1).trim()));

/**
 * The path that each file must be masked as, where that is not only its own: the one it was renamed from, or a deleted
 * secret file whose lines it repeats, since git does not see a rename that was much edited.
 */
export function maskingOrigins(files: FileDiff[]): Map<string, string> {
  const origins = new Map(files.flatMap(({ path, oldPath }) => (oldPath ? [[path, oldPath] as const] : [])));
  const deleted = files.filter(({ path, status }) => status === 'deleted' && secretFileKind(path));
  const isTelling = (line: string): boolean => line.length >= TELLING_LINE_CHARS && !/^(#|-----)/.test(line);
  const homes = new Map(
    deleted.flatMap((file) =>
      linesOf(file)
        .filter(isTelling)
        .map((line) => [line, file.path] as const),
    ),
  );
  if (homes.size === 0) return origins;
  for (const file of files.filter(({ path, status }) => status === 'added' && !isTemplate(path))) {
    const home = homes.get(linesOf(file).find((line) => homes.has(line)) ?? '');
    if (home) origins.set(file.path, home);
  }
  return origins;
}
