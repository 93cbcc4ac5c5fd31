import { count } from '../../shared/core/base/text.ts';
import type { LocalChange } from './upload-change.ts';

/** Such as "staged changes (auto chose staged)". */
export function describeChange({ label, origin }: LocalChange): string {
  return origin?.auto ? `${label} (auto chose ${origin.mode})` : label;
}

/** For a quote, which has no verdict to say what is covered. */
export function describeLeftOut({ origin }: LocalChange): string[] {
  if (!origin?.leftOut) return [];
  const { commits, files } = origin.leftOut;
  const parts = [
    commits > 0 && `${count(commits, 'commit')} of the branch`,
    files > 0 && `other work in ${count(files, 'file')}`,
  ];
  return [`It leaves out ${parts.filter(Boolean).join(' and ')}, which --mode all would cover.`];
}
