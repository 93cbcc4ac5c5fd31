// Virtual time. One event runs at a time, with all the promises that it settles, so a seed has only one history.
import type { FunctionName } from '../../../infra/function-specs.ts';
import type { ExecutionInput } from '../../../shared/contracts/ports/ports.ts';

/** An API request, a workflow execution, one run of a handler, or the outside world. */
export interface Actor {
  name: string;
  /** Nothing that a dead actor waits for ever comes, so not even its `finally` blocks run. */
  isDead?: boolean;
  /** Absent if it cannot crash. */
  onCrash?: () => void;
  /** Of the execution that it belongs to. */
  input?: ExecutionInput;
  /** The Lambda function that it would be. */
  role?: FunctionName;
  /** When it began, or last called the model. */
  since?: number;
  polls?: number;
  /** Its writes often stall, so that they land after another run of the same step has gone on. */
  isSlow?: boolean;
}

export interface Event {
  at: number;
  actor: Actor;
  action: () => void;
}

const nextTurn = setImmediate;

export class Scheduler {
  readonly outside: Actor = { name: 'outside' };
  /** Actors wake each other only through events, so whatever runs belongs to this one. */
  current = this.outside;
  events = 0;
  /** Latest first. */
  private readonly queue: Event[] = [];

  constructor(public now: number) {}

  after(ms: number, action: () => void, actor = this.current): Event {
    const event = { at: this.now + Math.ceil(ms), actor, action };
    this.queue.splice(this.queue.findLastIndex(({ at }) => at > event.at) + 1, 0, event);
    return event;
  }

  cancel(event: Event): void {
    const index = this.queue.lastIndexOf(event);
    if (index >= 0) this.queue.splice(index, 1);
  }

  sleep(ms: number): Promise<void> {
    return new Promise((wake) => this.after(ms, wake));
  }

  /** Runs `work` as another actor, and hands its outcome back to this one. */
  spawn<T>(actor: Actor, work: () => Promise<T>, crashError: () => Error, delayMs = 0): Promise<T> {
    const caller = this.current;
    return new Promise((resolve, reject) => {
      const fail = (error: unknown) => void this.after(0, () => reject(error), caller);
      actor.since = this.now;
      actor.onCrash = () => fail(crashError());
      this.after(delayMs, () => work().then((value) => this.after(0, () => resolve(value), caller), fail), actor);
    });
  }

  /** Resolves to false if there was still something to do at `deadline`. */
  runUntilIdle(deadline: number): Promise<boolean> {
    return new Promise((resolve) => {
      const step = () => {
        while (this.queue.at(-1)?.actor.isDead) this.queue.pop();
        const event = this.queue.pop();
        if (!event || event.at > deadline) {
          this.current = this.outside;
          return resolve(!event);
        }
        this.events++;
        this.now = event.at;
        this.current = event.actor;
        nextTurn(step);
        event.action();
      };
      nextTurn(step);
    });
  }
}
