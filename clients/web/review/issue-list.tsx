import { type ReactNode, useState } from 'react';
import type { Review } from '../../../shared/contracts/api/responses.ts';
import { grouped } from '../../../shared/core/base/text.ts';
import type { Issue } from '../../../shared/core/review/issue.ts';
import { IssueCard } from './issue-card.tsx';

/** One watch rule can raise thousands of issues, which would take seconds to lay out. */
const BATCH = 50;

export function IssueList({ review, issues }: { review: Review; issues: Issue[] }): ReactNode {
  const [shown, setShown] = useState(BATCH);
  return (
    <>
      {issues.slice(0, shown).map((issue) => (
        <IssueCard key={issue.id} review={review} issue={issue} />
      ))}
      {issues.length > shown && (
        <button type="button" className="button" onClick={() => setShown(shown + BATCH)}>
          Show more ({grouped(issues.length - shown)} left)
        </button>
      )}
    </>
  );
}
