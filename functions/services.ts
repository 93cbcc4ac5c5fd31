// What the API and the workflow's steps are given. local/runtime.ts wires them on a laptop.
import type { PriceList } from '../shared/budget/prices.ts';
import type { Model } from '../shared/model/model.ts';
import type { Snapshot } from '../shared/snapshot/snapshot.ts';
import type { Storage, WorkflowStarter } from '../shared/store/ports.ts';

export interface PlanningServices extends Storage {
  hasModel: boolean;
  prices: PriceList;
  /** Opens the snapshot that is stored under this key. */
  openSnapshot(key: string, format: 'checkout'): Promise<Snapshot>;
}

export interface WorkflowServices extends PlanningServices {
  /** Called only when `hasModel` is true. */
  model(): Promise<Model>;
  /** The first pause before a failed model call is tried again. */
  retryDelayMs: number;
  /** Where faults that are not the user's go. */
  logFault(error: unknown): void;
}

export interface ApiServices extends PlanningServices {
  workflow: WorkflowStarter;
  /** An address to which that many bytes can be PUT, with no key, to become this blob. */
  uploadAddress(key: string, bytes: number): Promise<string>;
  logFault(error: unknown): void;
}
