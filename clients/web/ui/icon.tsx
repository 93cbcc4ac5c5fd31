import type { ReactNode } from 'react';

const RING = 'M8 1.5a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13z';

const PATHS = {
  logo: 'M1.5 3h13M3.5 6.5h9M5.5 10h5M7.5 13.5h1',
  check: `${RING}M5.2 8.2l2 2l3.6-4`,
  cross: `${RING}M5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4`,
  changes: `${RING}M8 4.8v3.7M8 11.1v.1`,
  stop: `${RING}M3.5 12.5l9-9`,
  running: 'M8 1.5a6.5 6.5 0 1 1-6.5 6.5',
  discuss: 'M2 2.5h12V11H7.5l-3 3v-3H2z',
  alert: 'M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1',
  diff: 'M3 1.5h7l3 3v10H3zM8 5v4M6 7h4M6 11.5h4',
  inbox: 'M1.5 9l2-6h9l2 6v4.5h-13zM1.5 9h4l1 2h3l1-2h4',
  book: 'M8 4C6.5 2.5 4 2.5 1.5 3v9.5c2.5-.5 5-.5 6.5 1c1.5-1.5 4-1.5 6.5-1V3C12 2.5 9.5 2.5 8 4v9.5',
  chart: 'M2 2v12h12M5.5 11V8M8.5 11V4.5M11.5 11V6.5',
  system: 'M1.5 2.5h13V11h-13zM8 11v3M5 14h6',
  light:
    'M8 5.2a2.8 2.8 0 1 0 0 5.6a2.8 2.8 0 0 0 0-5.6zM8 1v1.3M8 13.7V15M1 8h1.3M13.7 8H15M3 3l1 1M12 12l1 1M3 13l1-1M12 4l1-1',
  dark: 'M13.8 9.5A6 6 0 1 1 6.5 2.2a5.5 5.5 0 0 0 7.3 7.3z',
};
export type IconName = keyof typeof PATHS;

/** Decoration only: the words beside it must say the same. */
export function Icon({ name, className = '' }: { name: IconName; className?: string }): ReactNode {
  return (
    <svg className={`icon icon-${name} ${className}`} viewBox="0 0 16 16" aria-hidden="true">
      <path
        d={PATHS[name]}
        fill="none"
        stroke="currentColor"
        strokeWidth="1.5"
        strokeLinecap="round"
        strokeLinejoin="round"
      />
    </svg>
  );
}
