import type { History } from './limits.ts';
import type { Scope } from './scope.ts';

export type TaskHandler = (input: unknown) => Promise<unknown>;

export interface ExecuteOptions {
  /** By a Task's `Resource`. */
  handlers: Record<string, TaskHandler>;
  /** Called as each state is entered, those of Map items too. */
  onState?: (name: string) => void;
  /** Replaces the delays of Retry and Wait. Timeouts keep to the real clock. */
  sleep?: (ms: number) => Promise<void>;
}

/** What a state runs within. */
export interface Run extends ExecuteOptions {
  history: History;
  scope: Scope;
}

/** A state's output and the state that gets it. Without `next`, the graph ends. */
export interface Step {
  output: unknown;
  next?: string | undefined;
}
