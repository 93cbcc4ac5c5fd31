// The files that only a person can pass.
import type { ReviewSummary } from '../../contracts/api/responses.ts';
import { count } from '../../core/base/text.ts';
import { awaitsPerson, type FileEntry, wasRead } from '../../core/review/result.ts';
import { groupPaths, type PathGroup } from './coverage.ts';
import { describeDismissal } from './rounds.ts';

export interface SignOffSection {
  title: string;
  waiting: boolean;
  total: number;
  groups: PathGroup[];
}

type Standing = Pick<ReviewSummary, 'state'>;

/** A decision on the review ends the wait, though its files record that only in the next round. */
export function isDecided({ state }: Standing): boolean {
  return state === 'approved' || state === 'rejected';
}

/** The files that need a person, by cause, then those whose approval was carried over. No section is empty. */
export function signOffSections(files: FileEntry[], pathsShown: number, review?: Standing): SignOffSection[] {
  const section = (title: string, waiting: boolean, chosen: FileEntry[]): SignOffSection => {
    const label = (total: number, why: string | null): string => `${count(total, 'file')} (${why})`;
    return { title, waiting, total: chosen.length, groups: groupPaths(chosen, describeSignOff, label, pathsShown) };
  };
  const waiting = !review || !isDecided(review);
  return [
    section(waiting ? 'Waiting for a person' : "Covered by a person's decision", waiting, files.filter(awaitsPerson)),
    section(
      'Approved earlier, and unchanged since',
      false,
      files.filter(({ signOff }) => signOff?.given),
    ),
  ].filter(({ total }) => total > 0);
}

/** Null if no file waits. */
export function whoMustApprove(files: FileEntry[]): string | null {
  const waiting = files.filter(awaitsPerson);
  if (waiting.length === 0) return null;
  return waiting.some(({ signOff }) => signOff?.second) ? 'someone other than the author' : 'a person';
}

/** Why a person must approve this file, or who did. Null if nobody has to. */
export function describeSignOff(file: FileEntry): string | null {
  const { signOff, reason } = file;
  if (!signOff) return null;
  if (signOff.given) return `approved ${describeDismissal({ ...signOff.given, by: signOff.given.by ?? 'a person' })}`;
  const who = whoMustApprove([file]);
  switch (signOff.cause) {
    case 'require_human':
      return `requireHuman: ${wasRead(file) ? 'read by the model, but ' : ''}${who} must approve`;
    case 'unreadable':
      return `${reason ?? 'unreadable'}: no model can read it, so ${who} must`;
    case 'settings_repair':
      return `the base's settings are broken and could not be applied, so ${who} must approve`;
  }
}
