import { useState } from 'react';
import { readStored, writeStored } from '../common/storage.ts';
import type { View } from './types.ts';

const NAME = 'diff-view';

export function isNarrow(): boolean {
  return matchMedia('(max-width: 800px)').matches;
}

export function useView(): [View, (view: View) => void] {
  const [view, setView] = useState<View>(() => (readStored(NAME) === 'split' && !isNarrow() ? 'split' : 'unified'));
  const choose = (chosen: View): void => {
    setView(chosen);
    writeStored(NAME, chosen);
  };
  return [view, choose];
}
