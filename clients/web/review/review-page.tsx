import './review.css';
import { lazy, type ReactNode, Suspense } from 'react';
import { Link, Redirect } from 'wouter';
import type { Review } from '../../../shared/contracts/api/responses.ts';
import { joinFacts } from '../../../shared/core/base/text.ts';
import { verdictOf } from '../../../shared/service/report/verdict.ts';
import { fileHref, reviewHref, withSearch } from '../common/addresses.ts';
import { Age, Counter, VerdictBadge } from '../ui/labels.tsx';
import { Empty, Loaded, Loading } from '../ui/states.tsx';
import { Tab } from '../ui/tab.tsx';
import { useTitle } from '../ui/use-title.ts';
import { FilesTab } from './files-tab.tsx';
import { Overview } from './overview.tsx';
import { ReviewActions } from './review-actions.tsx';
import { titleOf } from './title.ts';
import { useReview } from './use-review.ts';

const Coverage = lazy(async () => ({ default: (await import('../coverage/coverage.tsx')).Coverage }));

export function ReviewPage({ id, tab }: { id: string; tab: string | undefined }): ReactNode {
  const query = useReview(id);
  useTitle(query.data ? titleOf(query.data) : 'Review');
  return (
    <div className={`stack ${tab === 'files' ? 'full-width' : ''}`}>
      <Loaded query={query} isPage>
        {(review) => (
          <>
            <Heading review={review} />
            <nav aria-label="Review" className="tabs">
              <Tab href={reviewHref(id)} isCurrent={!tab}>
                Overview {review.result && <Counter amount={review.result.openIssues} />}
              </Tab>
              <Tab href={reviewHref(id, 'files')} isCurrent={tab === 'files'}>
                Files {review.result && <Counter amount={review.result.files.length} />}
              </Tab>
              <Tab href={reviewHref(id, 'coverage')} isCurrent={tab === 'coverage'}>
                Coverage
              </Tab>
            </nav>
            <Suspense fallback={<Loading />}>
              <TabContent review={review} tab={tab} />
            </Suspense>
          </>
        )}
      </Loaded>
    </div>
  );
}

function Heading({ review }: { review: Review }): ReactNode {
  const { repo, branch, pr, type, requestedBy, createdAt } = review;
  return (
    <div className="stack tight">
      <div className="review-title">
        <h1>{titleOf(review)}</h1>
        <ReviewActions review={review} />
      </div>
      <div className="row">
        <VerdictBadge verdict={verdictOf(review)} />
        <p className="muted review-facts">
          <Link href={withSearch('/', { repo })} className="quiet-link">
            <strong>{repo}</strong>
          </Link>{' '}
          {branch && <code className="chip">{branch}</code>} ·{' '}
          {joinFacts(pr !== null && `PR ${pr}`, `${type} review requested${requestedBy ? ` by ${requestedBy}` : ''}`)}{' '}
          <Age time={createdAt} />
        </p>
      </div>
    </div>
  );
}

function TabContent({ review, tab }: { review: Review; tab: string | undefined }): ReactNode {
  const { id, result, progress } = review;
  if (!tab) return <Overview review={review} />;
  if (tab !== 'files' && tab !== 'coverage') return <Redirect href={reviewHref(id)} replace />;
  if (!result) {
    return progress ? (
      <Empty icon="running" title="The review is still running">
        This tab fills in when the iteration ends.
      </Empty>
    ) : (
      <Empty icon="stop" title="This iteration has no result">
        It ended before a verdict. Resubmit the review to get one.
      </Empty>
    );
  }
  if (tab === 'files') return <FilesTab key={review.iteration} review={review} result={result} />;
  return <Coverage result={result} fileHref={(path) => fileHref(id, path)} />;
}
