import { type ReactNode, useState } from 'react';
import { grouped } from '../../../shared/core/base/text.ts';

const MORE_PER_CLICK = 100;

/** The start of a list that may be very long, and a button that shows more of it. */
export function useFirst<Item>(items: Item[], atFirst: number): [Item[], ReactNode] {
  const [limit, setLimit] = useState(atFirst);
  const left = items.length - limit;
  const more = left > 0 && (
    <button type="button" className="coverage-more" onClick={() => setLimit(limit + MORE_PER_CLICK)}>
      {left > MORE_PER_CLICK ? `Show ${MORE_PER_CLICK} of ${grouped(left)} more` : `Show ${left} more`}
    </button>
  );
  return [items.slice(0, limit), more];
}
