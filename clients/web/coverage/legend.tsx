import type { ReactNode } from 'react';
import { count, joinFacts } from '../../../shared/core/base/text.ts';
import type { Disposition } from '../../../shared/core/review/result.ts';
import type { Share } from './folder-tree.ts';

const MEANINGS: Record<Disposition, string> = {
  reviewed: 'Read in this review',
  folded: 'Covered through repeated edits',
  formatting: 'Only the formatting changed',
  generated: 'Made by a tool',
  data: 'Records or snapshots, of which a model read a sample',
  opaque: 'Has no text that can be read',
  unreviewed: 'Left unread',
};

interface Props {
  shares: Share[];
  only: Disposition | null;
  choose: (only: Disposition | null) => void;
}

export function Legend({ shares, only, choose }: Props): ReactNode {
  return (
    <ul className="coverage-legend" aria-label="Dispositions">
      {shares.map(({ disposition, files, lines }) => (
        <li key={disposition}>
          <button
            type="button"
            title={`${MEANINGS[disposition]}. Press to show only these files.`}
            aria-pressed={only === disposition}
            onClick={() => choose(only === disposition ? null : disposition)}
          >
            <span className="coverage-fill" data-disposition={disposition} />
            <strong>{disposition}</strong> <span>{joinFacts(count(files, 'file'), count(lines, 'line'))}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}
