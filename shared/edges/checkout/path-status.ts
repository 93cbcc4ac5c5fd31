export interface Entry {
  mode: string;
  id: string;
}

/** A path that is not the same in HEAD, the index and the working tree. Null is a side that lacks it. */
export interface PathStatus {
  /** One character for each byte. */
  path: string;
  head: Entry | null;
  index: Entry | null;
  /** Set where the comparison starts from something other than what HEAD holds. */
  start?: Entry | null;
  /** A `withheld` file has changed, but what is on disk is not the kind of thing that a commit would hold. */
  disk: 'same' | 'changed' | 'withheld' | 'gone';
  /** Set for an untracked file that is withheld because it holds data. */
  isData?: true;
  /** Null for an untracked path. */
  diskMode: string | null;
  staged: boolean;
  /** Its `head` and `index` are then our side of the conflict. */
  unmerged: boolean;
}
