/** Wakes waiting reviews at once, where their executions share a process. */
export class Doorbell {
  private readonly listeners = new Map<string, Set<() => void>>();

  /**
   * Repeats `look` until it returns 0. Otherwise it returns the seconds until the next look, which a ring cuts short.
   * A ring during a look is not missed.
   */
  async lookUntilDone(reviewId: string, look: () => Promise<number>): Promise<void> {
    let answer = (): void => undefined;
    const listener = (): void => answer();
    const listeners = this.listeners.get(reviewId) ?? new Set();
    this.listeners.set(reviewId, listeners.add(listener));
    try {
      for (;;) {
        const woken = new Promise<void>((resolve) => {
          answer = resolve;
        });
        const seconds = await look();
        if (seconds === 0) return;
        const timer = setTimeout(listener, seconds * 1000);
        await woken;
        clearTimeout(timer);
      }
    } finally {
      listeners.delete(listener);
      if (listeners.size === 0) this.listeners.delete(reviewId);
    }
  }

  ring(reviewIds: readonly string[]): void {
    for (const id of reviewIds) for (const listener of this.listeners.get(id) ?? []) listener();
  }
}
