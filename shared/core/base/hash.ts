import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';

/** A hex digest of any JSON value. */
export function digest(value: unknown, length = 32): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, length);
}

export function digestBytes(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** Takes the same time wherever they differ, in length too. */
export function isSameSecret(given: string, expected: string): boolean {
  const hashOf = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(hashOf(given), hashOf(expected));
}

export function randomId(length = 12): string {
  return randomBytes(length).toString('hex').slice(0, length);
}
