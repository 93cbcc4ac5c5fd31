import type { Remote, Repository } from './repository.ts';
import type { WorkingStatus } from './working-status.ts';

/** A repository, and what every mode asks of it. */
export interface Checkout {
  repository: Repository;
  remote: Remote | undefined;
  /** Null on a detached head. */
  checkedOut: string | null;
  /** Read once, and only if it is needed. */
  status(): Promise<WorkingStatus>;
}
