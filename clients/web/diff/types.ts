import type { DiffPage } from '../../../shared/contracts/api/responses.ts';
import type { Disposition } from '../../../shared/core/review/result.ts';

export interface ListedFile {
  path: string;
  oldPath: string | null;
  additions: number;
  deletions: number;
  disposition?: Disposition;
  reason?: string | null;
}

export type LoadedFile = DiffPage['files'][number];
export type LoadFile = (path: string) => Promise<LoadedFile | undefined>;

export type Content =
  { state: 'loaded'; diff: LoadedFile } | { state: 'expired' } | { state: 'failed'; message: string };

export type View = 'unified' | 'split';

export interface Token {
  text: string;
  /** A highlight.js class name, or empty. */
  scope: string;
}

/** From the first offset up to, but not including, the second. */
export type Span = [number, number];
