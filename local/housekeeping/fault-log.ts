import { appendFileSync, renameSync, statSync } from 'node:fs';
import { maskText } from '../../shared/core/secrets/mask.ts';

export const MAX_LOG_BYTES = 2 ** 20;
const LONGEST_ENTRY = 16_384;

/** A full log becomes `FILE.1`, in place of the one before. It never fails. */
export async function appendFault(file: string, error: unknown): Promise<void> {
  try {
    const text = error instanceof Error ? (error.stack ?? error.message) : String(error);
    // Masked first, since a secret that has been cut short is no longer recognised.
    const entry = `${new Date().toISOString()} ${(await maskText('', text)).slice(0, LONGEST_ENTRY)}\n`;
    const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    if (size + Buffer.byteLength(entry) > MAX_LOG_BYTES) renameSync(file, `${file}.1`);
    appendFileSync(file, entry, { mode: 0o600 });
  } catch {
    // With the data folder unwritable there is nowhere left to say so; the review's own error still does.
  }
}
