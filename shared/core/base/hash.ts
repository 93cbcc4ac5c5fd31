import { createHash, randomBytes } from 'node:crypto';

/** A hex digest of any JSON value. */
export function digest(value: unknown, length = 32): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, length);
}

export function digestBytes(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

export function randomId(length = 12): string {
  return randomBytes(length).toString('hex').slice(0, length);
}
