import { StatesError } from './states-error.ts';

export const MAX_PAYLOAD_BYTES = 256 * 1024;
export const MAX_HISTORY_EVENTS = 25_000;
export const MAX_MAP_CONCURRENCY = 40;

/** A copy of the value as the other side of a service boundary would get it. */
export function crossBoundary(value: unknown, description: string): unknown {
  const json = JSON.stringify(value) ?? 'null';
  const bytes = Buffer.byteLength(json);
  if (bytes > MAX_PAYLOAD_BYTES) {
    const cause = `${description} is ${bytes} bytes, and the limit is ${MAX_PAYLOAD_BYTES}.`;
    throw new StatesError('States.DataLimitExceeded', cause);
  }
  return JSON.parse(json);
}

/** Named as in an execution's history in AWS. */
type HistoryEvent =
  | `State${'Entered' | 'Exited'}`
  | `LambdaFunction${'Scheduled' | 'Started' | 'Succeeded' | 'Failed'}`
  | `MapState${'Started' | 'Succeeded' | 'Failed'}`
  | `MapIteration${'Started' | 'Succeeded' | 'Failed' | 'Aborted'}`;

export class History {
  /** Starts with ExecutionStarted and the event that will close the execution, which must fit as well. */
  events = 2;
  transitions = 0;

  record(...events: HistoryEvent[]): void {
    this.events += events.length;
    if (this.events <= MAX_HISTORY_EVENTS) return;
    this.events = MAX_HISTORY_EVENTS;
    const cause = `The execution reached the maximum number of history events (${MAX_HISTORY_EVENTS}).`;
    throw new StatesError('States.Runtime', cause);
  }
}
