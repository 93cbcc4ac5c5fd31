import type { ReviewSummary } from '../../../shared/contracts/api/responses.ts';
import { clip } from '../../../shared/core/base/text.ts';

const LONGEST_TITLE = 120;

/** A review has no title of its own, so the first line of its description stands in. */
export function titleOf({ description, branch, pr, id }: ReviewSummary): string {
  const firstLine = description?.trim().split('\n')[0];
  if (firstLine) return clip(firstLine, LONGEST_TITLE);
  return branch ?? (pr === null ? `Review ${id}` : `Pull request ${pr}`);
}
