import type { Entry } from './entry.ts';

/** The order in which changes are told. */
export const Rank = {
  /** Every one is named. */
  unusual: 0,
  /** Always told, but a crowd of the very same change is counted, as when all packages move to a mirror. */
  alike: 1,
  // These are named while there is room, and counted after that.
  added: 2,
  major: 3,
  removed: 4,
  upgraded: 5,
  detail: 6,
  /** Never named. */
  counted: 7,
} as const;

export interface Change {
  entry: Entry;
  rank: number;
  /** What happened, in words that like changes share. */
  what: string;
  subject: string;
  /** Text on the line of the entry at which it is best placed. */
  near?: string;
  isRemoved?: boolean;
  /** The subject of a downgrade that would explain it. */
  follows?: string;
}
