// What the inbox and a sent diff's own page share.
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { type ReactNode, useCallback } from 'react';
import type { SentDiff } from '../../../shared/contracts/api/diffs.ts';
import { count, joinFacts } from '../../../shared/core/base/text.ts';
import type { SentDiffSummary } from '../../../shared/core/review/sent-diff.ts';
import { DiffViewer } from '../diff/diff-viewer.tsx';
import { useSession } from '../session/session.ts';
import { Age, LineCounts } from '../ui/labels.tsx';

export function useSentDiff(id: string): UseQueryResult<SentDiff> {
  const { client } = useSession();
  // A sent diff never changes.
  return useQuery({ queryKey: ['sent-diff', id], queryFn: () => client.sentDiff(id), staleTime: Infinity });
}

export function SentDiffViewer({ diff: { id, files } }: { diff: SentDiff }): ReactNode {
  const { client } = useSession();
  const loadFile = useCallback(
    async (path: string) => (await client.sentDiffFiles(id, { path })).files[0],
    [client, id],
  );
  return <DiffViewer files={files} loadFile={loadFile} />;
}

export function SentDiffFacts({ diff }: { diff: SentDiffSummary }): ReactNode {
  const { sender, to, repo, branch, base, stats, createdAt } = diff;
  return (
    <>
      {joinFacts(`From ${sender} to ${to}`, repo, branch, base && `against ${base}`, count(stats.files, 'file'))}{' '}
      <LineCounts additions={stats.additions} deletions={stats.deletions} /> · <Age time={createdAt} />
    </>
  );
}
