import { useState } from 'react';
import type { View } from './types.ts';

const KEY = 'winnow.diff-view';

export function isNarrow(): boolean {
  return matchMedia('(max-width: 800px)').matches;
}

function remembered(): View {
  try {
    return localStorage.getItem(KEY) === 'split' && !isNarrow() ? 'split' : 'unified';
  } catch {
    return 'unified';
  }
}

export function useView(): [View, (view: View) => void] {
  const [view, setView] = useState(remembered);
  const choose = (chosen: View): void => {
    setView(chosen);
    try {
      localStorage.setItem(KEY, chosen);
    } catch {
      // A browser that refuses storage only forgets the choice.
    }
  };
  return [view, choose];
}
