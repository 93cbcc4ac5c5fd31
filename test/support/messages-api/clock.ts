const TICK_MS = 4;
/** How long a client may take to act on a response. */
const REACTION_MS = 600;
/** A client that has not sent its tools' results by now is taken to have given up. */
const LONGEST_TOOL_RUN_MS = 5000;

export type Clock = ReturnType<typeof createClock>;

/**
 * The model's time, in seconds. It runs `speed` times as fast as real time while the client can only be waiting for
 * the model, and at the real rate otherwise, so that the client's own work is not multiplied.
 */
export function createClock(speed: number) {
  const sleepers = new Set<{ until: number; wake(): void }>();
  /** In real milliseconds, as are the next two. */
  const toolRuns = new Map<string, number>();
  let reactingUntil = 0;
  let retryingUntil = 0;
  let lastTick = performance.now();
  let skipped = 0;
  let ticker: NodeJS.Timeout | undefined;

  const now = () => performance.now() / 1000 + skipped;
  const isClientBusy = (at: number) => at < Math.max(reactingUntil, ...toolRuns.values());

  function tick() {
    const at = performance.now();
    const isFast = lastTick < retryingUntil || (sleepers.size > 0 && !isClientBusy(lastTick));
    // A tick that comes late must not carry the clock past the next thing that is due.
    const untilDue = Math.min(...[...sleepers].map(({ until }) => until)) - now();
    if (isFast) skipped += Math.max(0, Math.min(((at - lastTick) / 1000) * (speed - 1), untilDue));
    lastTick = at;
    for (const sleeper of sleepers) {
      if (sleeper.until > now()) continue;
      sleepers.delete(sleeper);
      sleeper.wake();
    }
    if (sleepers.size > 0 || at < retryingUntil) return;
    clearInterval(ticker);
    ticker = undefined;
  }

  function startTicking() {
    if (ticker) return;
    lastTick = performance.now();
    ticker = setInterval(tick, TICK_MS).unref();
  }

  return {
    now,
    /** How far this clock has run ahead of real time. */
    skippedSeconds: () => skipped,
    sleep(seconds: number): Promise<void> {
      startTicking();
      return new Promise((wake) => sleepers.add({ until: now() + seconds, wake }));
    },
    /** Runs fast while the client waits to retry. @returns The wait in real seconds. */
    awaitRetry(seconds: number): number {
      startTicking();
      retryingUntil = Math.max(retryingUntil, performance.now() + (seconds * 1000) / speed);
      return seconds / speed;
    },
    awaitReaction() {
      reactingUntil = performance.now() + REACTION_MS;
    },
    awaitTools(conversation: string) {
      toolRuns.set(conversation, performance.now() + LONGEST_TOOL_RUN_MS);
    },
    toolsRan(conversation: string) {
      toolRuns.delete(conversation);
    },
  };
}
