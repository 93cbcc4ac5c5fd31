import type { ReactNode } from 'react';
import { grouped } from '../../../shared/core/base/text.ts';

export function LineCounts({ additions, deletions }: { additions: number; deletions: number }): ReactNode {
  if (additions + deletions === 0) return null;
  return (
    <span className="diff-counts">
      <span className="diff-additions">+{grouped(additions)}</span>{' '}
      <span className="diff-deletions">−{grouped(deletions)}</span>
    </span>
  );
}
