import { type ReactNode, useCallback } from 'react';
import type { Result, Review } from '../../../shared/contracts/api/responses.ts';
import { DiffViewer } from '../diff/diff-viewer.tsx';
import { useSession } from '../session/session.ts';
import { IssueCard } from './issue-card.tsx';

export function FilesTab({ review, result }: { review: Review; result: Result }): ReactNode {
  const { client } = useSession();
  const { id, iteration } = review;
  const loadFile = useCallback(
    async (path: string) => (await client.diff(id, { iteration, path })).files[0],
    [client, id, iteration],
  );
  return (
    <DiffViewer
      files={result.files}
      loadFile={loadFile}
      issues={result.issues}
      renderIssue={(issue) => <IssueCard review={review} issue={issue} isInDiff />}
    />
  );
}
