// The files that only a person can pass.
import { awaitsPerson, type FileEntry, wasRead } from '../review/result.ts';
import { groupPaths, type PathGroup } from './coverage.ts';
import { describeDismissal } from './rounds.ts';
import { count } from './wording.ts';

export interface SignOffSection {
  title: string;
  waiting: boolean;
  groups: PathGroup[];
}

/** The files that wait, by cause, and then those whose approval was carried over, by approval. No section is empty. */
export function signOffSections(files: FileEntry[], pathsShown: number): SignOffSection[] {
  const section = (title: string, waiting: boolean): SignOffSection => {
    const chosen = files.filter((file) => file.signOff && awaitsPerson(file) === waiting);
    const label = (total: number, why: string | null): string => `${count(total, 'file')} (${why})`;
    return { title, waiting, groups: groupPaths(chosen, describeSignOff, label, pathsShown) };
  };
  return [section('For a person to approve', true), section('Approved earlier, and unchanged since', false)].filter(
    ({ groups }) => groups.length > 0,
  );
}

/** Why a person must approve this file, or who did. Null if nobody has to. */
export function describeSignOff(file: FileEntry): string | null {
  const { signOff, reason } = file;
  if (!signOff) return null;
  if (signOff.given) return `approved ${describeDismissal({ ...signOff.given, by: signOff.given.by ?? 'a person' })}`;
  const who = signOff.second ? 'someone other than the author' : 'a person';
  switch (signOff.cause) {
    case 'require_human':
      return `requireHuman: ${wasRead(file) ? 'read by the model, but ' : ''}${who} must approve`;
    case 'unreadable':
      return `${reason ?? 'unreadable'}: no model can read it, so ${who} must`;
    case 'settings_repair':
      return `the base's settings are broken and could not be applied, so ${who} must approve`;
  }
}
