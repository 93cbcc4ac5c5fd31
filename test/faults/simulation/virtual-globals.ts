// Puts this process's clocks, timers, randomness and network in the hands of one schedule, for good.
import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';
import type { Event } from './scheduler.ts';
import type { World } from './world.ts';

const RealDate = Date;
const PROMPT_POLLS = 12;
const POLL_MS = 1000;
const MOST_LATENESS_MS = 8000;

export function virtualize({ scheduler, random }: World, fetch: typeof globalThis.fetch): void {
  /** A timer may always fire late. One that polls does so more and more, or waiting would be most of the work. */
  function lateness(ms: number): number {
    if (ms > POLL_MS) return 0;
    const actor = scheduler.current;
    actor.polls = (actor.polls ?? 0) + 1;
    return Math.min(Math.max(0, actor.polls - PROMPT_POLLS) * 150, MOST_LATENESS_MS);
  }

  function startTimer(action: () => void, ms: number, repeats: boolean) {
    const arm = (): Event =>
      scheduler.after(ms + lateness(ms), () => {
        if (repeats) timer.event = arm();
        action();
      });
    const timer = { event: arm(), unref: () => timer };
    return timer;
  }
  const stopTimer = (timer?: { event: Event }) => timer && scheduler.cancel(timer.event);

  const sleep = (ms: number, value: unknown, { signal }: { signal?: AbortSignal } = {}) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = () => {
        stopTimer(timer);
        reject(signal.reason);
      };
      const wake = () => {
        signal?.removeEventListener('abort', abort);
        resolve(value);
      };
      const timer = startTimer(wake, ms, false);
      signal?.addEventListener('abort', abort);
    });

  Object.assign(globalThis, {
    Date: new Proxy(RealDate, {
      construct: (_, given) => Reflect.construct(RealDate, given.length > 0 ? given : [scheduler.now]),
    }),
    setTimeout: (action, ms = 0) => startTimer(action, ms, false),
    setInterval: (action, ms) => startTimer(action, ms, true),
    clearTimeout: stopTimer,
    clearInterval: stopTimer,
    fetch,
  });
  RealDate.now = () => scheduler.now;
  performance.now = () => scheduler.now;
  Math.random = () => random.fraction();
  Object.assign(timers, { setTimeout: sleep });
  Object.assign(crypto, { randomBytes: (count: number) => random.bytes(count) });
  syncBuiltinESMExports();
}
