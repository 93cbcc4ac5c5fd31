import type { ReactNode } from 'react';
import { Link } from 'wouter';

interface Props {
  /** The cursor of the page in view, which is null for the first. */
  current: string | null;
  next: string | null;
  hrefOf: (cursor: string | null) => string;
}

export function Pager({ current, next, hrefOf }: Props): ReactNode {
  if (!current && !next) return null;
  return (
    <nav aria-label="Pages" className="row spread">
      <span>
        {current && (
          <Link href={hrefOf(null)} className="button">
            Newest
          </Link>
        )}
      </span>
      {next && (
        <Link href={hrefOf(next)} className="button">
          Older
        </Link>
      )}
    </nav>
  );
}
