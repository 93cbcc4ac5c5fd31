import type { FileDiff, Hunk } from '../../../core/diff/file-diff.ts';
import type { Hit } from '../checks/checks.ts';

/** A short, faithful form of a file that is not plain source. A new kind is one file, listed in views.ts. */
export interface View {
  /** Reported as the file's `view`. */
  name: string;
  /** By its path alone, so that most files cost nothing. */
  covers(path: string): boolean;
  /** Undefined, or a throw, leaves the file to ordinary review. It must take time and memory in step with its input. */
  show(subject: Subject): Promise<Shown | undefined>;
}

export interface Subject {
  /** Not masked. */
  file: FileDiff;
  /** The file's hunks, masked. */
  hunks: Hunk[];
  /** Both whole texts, not masked; empty for a side that has no file. Undefined if they are not at hand. */
  sides(): Promise<{ base: string; head: string } | undefined>;
}

export interface Shown {
  /** What the model reads in place of the diff, numbered as the file's own lines. It is masked once more. */
  hunks: Hunk[];
  /** Tells the model and the report what these lines are, such as "a notebook's cells, without outputs". */
  remark: string;
  /** Whether changed lines that may matter are left out, so that the file is listed as `data` and not as `reviewed`. */
  isSample?: boolean;
  /** What checks of this kind of file find. */
  hits?: Hit[];
}
