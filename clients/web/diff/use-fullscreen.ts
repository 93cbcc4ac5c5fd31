import { type RefObject, useEffect, useState } from 'react';

/** While the viewer covers the page, the rest of the page is out of reach of the keyboard and screen readers. */
export function useFullscreen(root: RefObject<HTMLElement | null>): [boolean, (on: boolean) => void] {
  const [fullscreen, setFullscreen] = useState(false);
  useEffect(() => {
    if (!fullscreen) return;
    const covered: HTMLElement[] = [];
    for (let inner = root.current; inner && inner !== document.body; inner = inner.parentElement) {
      for (const sibling of inner.parentElement?.children ?? []) {
        if (sibling !== inner && sibling instanceof HTMLElement && !sibling.inert) covered.push(sibling);
      }
    }
    for (const element of covered) element.inert = true;
    document.documentElement.classList.add('diff-covered');
    root.current?.querySelector<HTMLElement>('.diff-scroller')?.focus();
    return () => {
      for (const element of covered) element.inert = false;
      document.documentElement.classList.remove('diff-covered');
    };
  }, [fullscreen, root]);
  return [fullscreen, setFullscreen];
}
