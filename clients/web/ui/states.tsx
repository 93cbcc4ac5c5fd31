// What a page shows when it has nothing yet, nothing at all, or an error.
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { WinnowError } from '../../../shared/core/base/errors.ts';
import { Icon, type IconName } from './icon.tsx';

interface EmptyProps {
  icon: IconName;
  title: string;
  action?: ReactNode;
  /** Whether it is all that the page holds, and so needs its main heading. */
  isPage?: boolean;
  children: ReactNode;
}

export function Empty({ icon, title, action, isPage, children }: EmptyProps): ReactNode {
  const Heading = isPage ? 'h1' : 'h2';
  return (
    <div className="empty">
      <Icon name={icon} />
      <Heading>{title}</Heading>
      <p className="muted">{children}</p>
      {action}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <p role="status" className="loading">
      <Icon name="running" /> Loading…
    </p>
  );
}

/** The client's own messages about the connection advise on the command line's settings. */
export function explain(error: Error): string {
  const code = error instanceof WinnowError ? error.code : null;
  if (code === 'unreachable') return 'The server did not answer. Check that it is still running.';
  if (code === 'bad_response') return 'The answer was not one that this page understands. Reload the page.';
  return error.message;
}

export function isNotFound(error: Error | null): boolean {
  return error instanceof WinnowError && error.code === 'not_found';
}

export function Failure({ error, retry, isPage }: { error: Error; retry: () => unknown; isPage?: boolean }): ReactNode {
  const again = (
    <button type="button" className="button" onClick={() => retry()}>
      Try again
    </button>
  );
  return (
    <div role="alert">
      {isNotFound(error) ? (
        <Empty icon="alert" title="Not found" action={<Link href="/">Go to the reviews</Link>} isPage={isPage}>
          It may have been deleted or have expired, or belong to a repository that your key does not cover.
        </Empty>
      ) : (
        <Empty icon="alert" title="Could not load this" action={again} isPage={isPage}>
          {explain(error)}
        </Empty>
      )}
    </div>
  );
}

interface LoadedProps<T> {
  query: Pick<UseQueryResult<T>, 'data' | 'error'> & { refetch: () => unknown };
  isPage?: boolean;
  children: (data: T) => ReactNode;
}

/** A failed refresh keeps what was loaded in view, and says that it may be out of date. */
export function Loaded<T>({ query: { data, error, refetch }, isPage, children }: LoadedProps<T>): ReactNode {
  if (error && (data === undefined || isNotFound(error)))
    return <Failure error={error} retry={refetch} isPage={isPage} />;
  if (data === undefined) return <Loading />;
  return (
    <>
      {error && (
        <p role="alert" className="callout tone-warning">
          This may be out of date. {explain(error)}
        </p>
      )}
      {children(data)}
    </>
  );
}
