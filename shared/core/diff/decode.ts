import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** As far as git looks for a NUL before it calls a file text. */
const BINARY_SNIFF_CHARS = 8000;

/** Stands where bytes did not decode. */
export const REPLACEMENT = '\uFFFD';

/** A whole file as text: UTF-8, or what its BOM says. Undefined if it is binary. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const text = legacyHookDecode(bytes);
  return text.slice(0, BINARY_SNIFF_CHARS).includes('\0') ? undefined : text;
}

/** The encoding in which `decodeText` reads these bytes. */
export function encodingOf(bytes: Uint8Array): string {
  return getBOMEncoding(bytes) ?? 'utf-8';
}

/** Only where the text stands for the bytes exactly, BOM and all. */
export function decodeUtf8(bytes: Buffer): string | undefined {
  return isUtf8(bytes) ? bytes.toString('utf8') : undefined;
}

/** A path given as one character for each byte. One that is not UTF-8 stays so, which keeps it distinct. */
export function decodePath(raw: string): string {
  return isAscii(raw) ? raw : (decodeUtf8(Buffer.from(raw, 'latin1')) ?? raw);
}

export function isAscii(raw: string): boolean {
  return !/[\x80-\xff]/.test(raw);
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
