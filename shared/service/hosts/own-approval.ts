import { awaitsPerson, type FileEntry } from '../../core/review/result.ts';

export const OWN_APPROVAL =
  'Someone other than the author must approve it, because it changes a file under `requireHuman`. ' +
  'A team of one can set `selfApproval: true` in .winnow.yml on the base branch.';

export const AUTHOR_CANNOT_APPROVE = `You opened this pull request. ${OWN_APPROVAL}`;

export function needsSecondPerson(files: FileEntry[]): boolean {
  return files.some((file) => awaitsPerson(file) && file.signOff?.second);
}
