import type { FileDiff } from '../../core/diff/file-diff.ts';
import { pathsOf } from '../../core/diff/paths.ts';
import { secretFileKind } from '../../core/secrets/secret-files.ts';

const SYMLINK = '120000';

/** What a reviewer should know about a file and cannot see in its lines. */
export function remarksOn(file: FileDiff): string[] {
  const holdsSecrets = pathsOf(file).some((name) => secretFileKind(name));
  return [
    describeMode(file),
    describeLineEndings(file),
    holdsSecrets ? 'a file for secrets: values that may be secret are masked' : undefined,
  ].filter((remark) => remark !== undefined);
}

function describeMode({ oldMode, newMode }: FileDiff): string | undefined {
  if (oldMode && newMode && oldMode !== newMode) {
    if (newMode === SYMLINK) return 'becomes a symlink: the added line is its target';
    if (oldMode === SYMLINK) return 'was a symlink: the removed line was its target';
    return `mode changes from ${oldMode} to ${newMode}`;
  }
  if ((newMode ?? oldMode) === SYMLINK) return 'symlink: the line is its target';
  return oldMode === null && newMode === '100755' ? 'executable' : undefined;
}

function describeLineEndings({ hunks }: FileDiff): string | undefined {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const endingOf = (sign: string): string | undefined => {
    const signed = lines.filter((line) => line[0] === sign);
    const withReturn = signed.filter((line) => line.endsWith('\r')).length;
    if (signed.length === 0) return undefined;
    // The last line of a CRLF file may have no ending at all, so a majority decides.
    return withReturn * 2 >= signed.length ? 'CRLF' : 'LF';
  };
  const before = endingOf('-');
  const after = endingOf('+');
  return before && after && before !== after ? `line endings change from ${before} to ${after}` : undefined;
}
