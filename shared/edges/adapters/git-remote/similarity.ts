const BINARY_SNIFF_BYTES = 8000;
const MAX_SPAN_BYTES = 64;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;

/** How many of a file's bytes lie in each distinct span: a line, or 64 bytes of a longer one. */
export interface Fingerprint {
  size: number;
  /** Ascending. */
  hashes: Int32Array;
  weights: Int32Array;
}

export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, BINARY_SNIFF_BYTES).includes(0);
}

export function fingerprintOf(bytes: Buffer): Fingerprint {
  const isText = !isBinary(bytes);
  const spans = new Map<number, number>();
  let hash = 0;
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (isText && byte === CARRIAGE_RETURN && bytes[at + 1] === LINE_FEED) continue;
    hash = Math.imul(hash ^ (byte + 1), 0x01000193);
    length++;
    if (byte !== LINE_FEED && length < MAX_SPAN_BYTES && at < bytes.length - 1) continue;
    spans.set(hash, (spans.get(hash) ?? 0) + length);
    hash = 0;
    length = 0;
  }
  const hashes = Int32Array.from(spans.keys()).sort();
  return { size: bytes.length, hashes, weights: hashes.map((key) => spans.get(key) ?? 0) };
}

/** The share of the larger file that both have, from 0 to 1. */
export function similarityOf(a: Fingerprint, b: Fingerprint): number {
  let shared = 0;
  for (let i = 0, j = 0; i < a.hashes.length && j < b.hashes.length; ) {
    const left = a.hashes[i] as number;
    const right = b.hashes[j] as number;
    if (left === right) shared += Math.min(a.weights[i] as number, b.weights[j] as number);
    if (left <= right) i++;
    if (left >= right) j++;
  }
  return shared / Math.max(a.size, b.size, 1);
}
