import { type ReactNode, useState } from 'react';
import type { Review } from '../../../shared/contracts/api/responses.ts';

interface Props {
  review: Review;
  children?: (seen: Review) => ReactNode;
}

/** Fixed when the dialog opens, so that a decision never lands on an iteration that arrived behind it. */
export function SeenIteration({ review, children }: Props): ReactNode {
  const [seen] = useState(review);
  return (
    <>
      {children?.(seen)}
      <input type="hidden" name="iteration" value={seen.iteration} />
    </>
  );
}

export function seenIteration(form: FormData): number {
  return Number(form.get('iteration'));
}
