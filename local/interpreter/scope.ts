import { setMaxListeners } from 'node:events';
import { StatesError } from './states-error.ts';

// Node fires a longer timer at once.
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const SCOPE_ENDED = new Error('The enclosing state has ended.');

/** The life of an execution, a Map or a task. When a scope ends, so does everything that waits inside it. */
export class Scope {
  readonly #controller = new AbortController();

  constructor() {
    setMaxListeners(0, this.#controller.signal);
  }

  throwIfEnded(): void {
    this.#controller.signal.throwIfAborted();
  }

  /** Runs `work` in an inner scope, which ends when the work settles, when time is up, or with this scope. */
  async nest<T>(work: (inner: Scope) => Promise<T>, timeoutSeconds?: number): Promise<T> {
    this.throwIfEnded();
    const inner = new Scope();
    const ended = new Promise<never>((_, reject) => inner.#onEnd(reject));
    const unlink = this.#onEnd((reason) => inner.#controller.abort(reason));
    if (timeoutSeconds !== undefined) {
      inner.#after(timeoutSeconds * 1000, () =>
        inner.#controller.abort(new StatesError('States.Timeout', `Timed out after ${timeoutSeconds} seconds.`)),
      );
    }
    try {
      return await Promise.race([ended, work(inner)]);
    } finally {
      unlink();
      inner.#controller.abort(SCOPE_ENDED);
    }
  }

  sleep(ms: number, customSleep?: (ms: number) => Promise<void>): Promise<void> {
    return this.nest(async (inner) => (customSleep ? customSleep(ms) : new Promise((wake) => inner.#after(ms, wake))));
  }

  #after(ms: number, action: () => void): void {
    const timer = setTimeout(action, Math.min(ms, LONGEST_TIMER_MS));
    this.#onEnd(() => clearTimeout(timer));
  }

  #onEnd(listener: (reason: unknown) => void): () => void {
    const { signal } = this.#controller;
    const notify = (): void => listener(signal.reason);
    signal.addEventListener('abort', notify, { once: true });
    return () => signal.removeEventListener('abort', notify);
  }
}
