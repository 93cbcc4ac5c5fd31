// A model that is shown masks in place of code has not read that code.

import { decodeText } from '../../core/diff/decode.ts';
import type { FileDiff } from '../../core/diff/file-diff.ts';
import { nameOf } from '../../core/diff/paths.ts';
import { type Unread, unread } from '../../core/review/unread.ts';
import type { MaskedFile } from '../../core/secrets/mask-hunks.ts';
import { isManifest } from '../../core/secrets/records.ts';
import { MASK } from '../../core/secrets/secret.ts';
import { isPlainCopy, isTemplate, secretFileKind } from '../../core/secrets/secret-files.ts';
import type { Sides } from '../../core/secrets/side-secrets.ts';
import {
  isDocumentation,
  isExample,
  isLockFile,
  isSourceCode,
  isTest,
  runsInCi,
} from '../../core/settings/path-kinds.ts';
import type { Snapshot, SnapshotSide } from '../../core/snapshot/snapshot.ts';

/**
 * Why the file needs a person, although a model still reads what is not masked.
 * @param origin The path that the file is masked as, besides its own.
 */
export function hiddenByMasks(file: FileDiff, origin: string | undefined, masked: MaskedFile): Unread | undefined {
  const suspicion = suspectMasks(file, origin, masked);
  if (suspicion) return unread('needs_person', suspicion);
  const { hiddenLine } = masked;
  return hiddenLine === undefined || isMadeUp(file.path) ? undefined : unread('masked_value', `line ${hiddenLine}`);
}

/** Nothing is deployed with these values. */
function isMadeUp(path: string): boolean {
  return (
    isTest(path) ||
    isExample(path) ||
    isDocumentation(path) ||
    /\.env[._-](?:test|testing|e2e)$|\btest\.env$/.test(path)
  );
}

/** A manifest's hunk may not show the line that makes it a Secret. */
export async function sidesForMasks(file: FileDiff, snapshot: Snapshot | undefined): Promise<Sides> {
  const { path, oldPath } = file;
  if (!needsSidesForMasks(file)) return {};
  const read = async (side: SnapshotSide, name: string): Promise<string | undefined> => {
    const bytes = (await snapshot?.read(side, [name]))?.get(name);
    return bytes && decodeText(bytes);
  };
  const [base, head] = await Promise.all([read('base', oldPath ?? path), read('head', path)]);
  return { old: base, new: head };
}

export function needsSidesForMasks({ path, status, hunks }: FileDiff): boolean {
  return isManifest(path) && !isLockFile(path) && status !== 'added' && status !== 'deleted' && hunks.length > 0;
}

function suspectMasks(
  file: FileDiff,
  origin: string | undefined,
  { mayHideCode, hunks }: MaskedFile,
): string | undefined {
  const { path, status, newMode } = file;
  if (status === 'deleted') return undefined;
  const isCode = isSourceCode(path) || runsInCi(path) || nameOf(path) === '.envrc';
  const masksNewLine = hunks.some(({ lines }) => lines.some((line) => line[0] === '+' && line.includes(MASK)));
  if (secretFileKind(path)) return isCode && masksNewLine ? 'code in a secrets file' : undefined;
  if (secretFileKind(origin ?? ''))
    return isCode || !(isTemplate(path) || isPlainCopy(path)) ? 'renamed from a secrets file' : undefined;
  const mayRun =
    isCode || newMode === '100755' || !nameOf(path).includes('.') || /(?:\.html?|package\.json)$/.test(path);
  return mayRun && mayHideCode ? 'a masked value may be code' : undefined;
}
