export const KINDS = ['bug', 'principle', 'cross-file'] as const;
export type Kind = (typeof KINDS)[number];

export interface Place {
  path: string;
  side: 'old' | 'new';
  startLine: number;
  endLine: number;
}

/** One defect. An issue at any of its places finds it. */
export interface Label {
  kind: Kind;
  note: string;
  places: Place[];
}

export interface Change {
  dir: string;
  base: string;
  head: string;
}

/** One review to run, and what it should find. */
export interface Trial {
  id: string;
  /** The words by which the command line can pick it. */
  selectors: string[];
  isCleanTwin: boolean;
  labels: Label[];
  /** Finds the change, or builds it in the empty folder given. */
  prepare(scratch: string): Change;
}

/** No selector picks every trial; several pick the union. */
export function select(trials: Trial[], selectors: string[]): Trial[] {
  const unknown = selectors.find((selector) => !trials.some((trial) => trial.selectors.includes(selector)));
  if (unknown) throw new Error(`No case, kind or language is called "${unknown}".`);
  if (selectors.length === 0) return trials;
  return trials.filter((trial) => selectors.some((selector) => trial.selectors.includes(selector)));
}
