// Sweeps the data folder once a day, beside whatever the process is there for.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import type { DataFolder } from '../storage/data-folder.ts';
import { DAY_MS, type Place, sweep } from './sweep.ts';

const LOOK_EVERY_MS = 3_600_000;
/** A sweep gets this long even from the quickest command, so that it ends some day. */
const LEAST_SWEEP_MS = 30;

export interface Housekeeping {
  /** Notes how far a sweep has come, so that the next process goes on from there. */
  stop(): Promise<void>;
}

export function startHousekeeping(folder: DataFolder, onFault: (error: unknown) => void): Housekeeping {
  let isStopping = false;
  let sweeping: Promise<void> | undefined;
  const look = (): void => {
    sweeping ??= sweepIfDue(folder, () => isStopping, onFault)
      .catch(onFault)
      .finally(() => {
        sweeping = undefined;
      });
  };
  look();
  const timer = setInterval(look, LOOK_EVERY_MS).unref();
  return {
    async stop() {
      isStopping = true;
      clearInterval(timer);
      await sweeping;
    },
  };
}

/** The stamp file is empty after a whole sweep, and otherwise holds the place that one has reached. */
export async function sweepIfDue(
  folder: DataFolder,
  shouldStop: () => boolean,
  onFault: (error: unknown) => void,
): Promise<void> {
  const note = (place: Place): void => writeFileSync(folder.sweepStamp, place.join('/'), { mode: 0o600 });
  const stamp = statSync(folder.sweepStamp, { throwIfNoEntry: false });
  if (!stamp) return note([]);
  // A stamp from the future, left by a wrong clock, must not put off every sweep until then.
  if (stamp.size === 0 && Math.abs(Date.now() - stamp.mtimeMs) < DAY_MS) return;

  const began = performance.now();
  for await (const place of sweep(folder, readFileSync(folder.sweepStamp, 'utf8').split('/'), onFault)) {
    if (shouldStop() && performance.now() - began > LEAST_SWEEP_MS) return note(place);
  }
  note([]);
}
