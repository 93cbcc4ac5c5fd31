import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import type { InboxItem } from '../../../shared/contracts/api/diffs.ts';
import { DEFAULT_RECIPIENT } from '../../../shared/core/review/sent-diff.ts';
import { withSearch } from '../common/addresses.ts';
import { useSession } from '../session/session.ts';
import { Pager } from '../ui/pager.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Tab } from '../ui/tab.tsx';
import { useTitle } from '../ui/use-title.ts';
import { DiffItem, ReviewNotice } from './inbox-items.tsx';

const REFRESH_MS = 5000;

export function InboxPage(): ReactNode {
  const { client } = useSession();
  const [search] = useSearchParams();
  const to = search.get('to') || DEFAULT_RECIPIENT;
  const cursor = search.get('cursor');
  useTitle(`Inbox of ${to}`);
  const query = useQuery({
    queryKey: ['inbox', to, cursor],
    queryFn: () => client.inbox({ to, cursor: cursor ?? undefined }),
    refetchInterval: REFRESH_MS,
  });
  return (
    <div className="stack">
      <h1>Inbox</h1>
      <Loaded query={query}>
        {({ recipients, items, cursor: next }) => (
          <>
            <nav aria-label="Recipients" className="tabs">
              {[...new Set([DEFAULT_RECIPIENT, ...[...recipients, to].sort()])].map((name) => (
                <Tab key={name} href={withSearch('/inbox', { to: name })} isCurrent={name === to}>
                  {name}
                </Tab>
              ))}
            </nav>
            <Items to={to} items={items} />
            <Pager current={cursor} next={next} hrefOf={(page) => withSearch('/inbox', { to, cursor: page })} />
          </>
        )}
      </Loaded>
    </div>
  );
}

function Items({ to, items }: { to: string; items: InboxItem[] }): ReactNode {
  if (items.length === 0) {
    return (
      <Empty icon="inbox" title={`Nothing for ${to}`}>
        Run <code>winnow send-diff</code> in a repository to show its change here. Reviews that {to} requests also
        appear when they end.
      </Empty>
    );
  }
  const newestDiff = items.find(({ kind }) => kind === 'diff');
  return items.map((item) =>
    item.kind === 'diff' ? (
      <DiffItem key={item.diff.id} diff={item.diff} startsOpen={item === newestDiff} />
    ) : (
      <ReviewNotice key={`${item.review.id} ${item.at}`} review={item.review} at={item.at} />
    ),
  );
}
