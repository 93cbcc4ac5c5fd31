import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { withSearch } from '../common/addresses.ts';
import { Loaded } from '../ui/states.tsx';
import { useTitle } from '../ui/use-title.ts';
import { SentDiffFacts, SentDiffViewer, useSentDiff } from './sent-diff.tsx';

export function SentDiffPage({ id }: { id: string }): ReactNode {
  const query = useSentDiff(id);
  useTitle(query.data?.subject ?? 'Diff');
  return (
    <div className="stack tight full-width">
      <Loaded query={query} isPage>
        {(diff) => (
          <>
            <div className="row">
              <h1 className="grow">{diff.subject}</h1>
              <Link href={withSearch('/inbox', { to: diff.to })} className="button">
                Back to the inbox
              </Link>
            </div>
            <p className="muted">
              <SentDiffFacts diff={diff} /> · kept until{' '}
              {new Date(diff.expiresAt).toLocaleDateString(undefined, { dateStyle: 'medium' })}
            </p>
            <SentDiffViewer diff={diff} />
          </>
        )}
      </Loaded>
    </div>
  );
}
