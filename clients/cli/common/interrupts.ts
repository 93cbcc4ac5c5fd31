import { EXIT } from './exit-status.ts';
import { printError } from './streams.ts';

/** One Ctrl-C arrives twice under npm, which passes on a signal that the terminal also sent. */
const ECHO_MS = 1000;

let guarded: AbortController | undefined;
let interruptedAt: number | undefined;

/** An interrupt ends the process at once, unless it is the first during `guardInterrupts`. */
export function handleInterrupts(): void {
  const onSignal = (): void => {
    if (interruptedAt !== undefined && Date.now() - interruptedAt < ECHO_MS) return;
    if (guarded && interruptedAt === undefined) {
      interruptedAt = Date.now();
      guarded.abort();
      return;
    }
    printError('Interrupted.');
    process.exit(EXIT.failed);
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
}

/** Runs work that has something to put in order when interrupted. */
export async function guardInterrupts<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  guarded = new AbortController();
  try {
    return await work(guarded.signal);
  } finally {
    guarded = undefined;
  }
}
