import type { ComponentProps, MouseEvent, ReactNode } from 'react';
import { fragmentOf, type Target } from './fragment.ts';

type Props = ComponentProps<'a'> & { to: Target; go: (target: Target) => void };

/** A real link, to copy or open in a tab. A plain click moves only this viewer. */
export function TargetLink({ to, go, ...rest }: Props): ReactNode {
  const onClick = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(to);
  };
  return <a {...rest} href={fragmentOf(to)} onClick={onClick} />;
}
