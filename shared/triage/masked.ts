// A model that is shown masks in place of code has not read that code.
import type { FileDiff } from '../diff/file-diff.ts';
import { type Unread, unread } from '../review/unread.ts';
import type { MaskedFile } from '../secrets/mask-hunks.ts';
import { isPlainCopy, isTemplate, secretFileKind } from '../secrets/secret-files.ts';
import { nameOf } from '../settings/base-files.ts';
import { isSourceCode, runsInCi } from './paths.ts';

/**
 * Why the file needs a person, although a model still reads what is not masked.
 * @param origin The path that the file is masked as, besides its own.
 */
export function hiddenByMasks(file: FileDiff, origin: string | undefined, masked: MaskedFile): Unread | undefined {
  const suspicion = suspectMasks(file, origin, masked);
  return suspicion ? unread('needs_person', suspicion) : undefined;
}

function suspectMasks(file: FileDiff, origin: string | undefined, { mayHideCode }: MaskedFile): string | undefined {
  const { path, status, newMode } = file;
  if (status === 'deleted') return undefined;
  const isCode = isSourceCode(path) || runsInCi(path) || nameOf(path) === '.envrc';
  if (secretFileKind(path)) return isCode && file.additions > 0 ? 'code in a secrets file' : undefined;
  if (secretFileKind(origin ?? ''))
    return isCode || !(isTemplate(path) || isPlainCopy(path)) ? 'renamed from a secrets file' : undefined;
  const mayRun =
    isCode || newMode === '100755' || !nameOf(path).includes('.') || /(?:\.html?|package\.json)$/.test(path);
  return mayRun && mayHideCode ? 'a masked value may be code' : undefined;
}
