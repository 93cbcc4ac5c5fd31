import { isUtf8 } from 'node:buffer';

export type Decoder = (bytes: Buffer) => string | undefined;

/** As far as git looks for a NUL before it calls a file text. */
const BINARY_SNIFF_BYTES = 8000;

/** A whole file as text, without its BOM. Undefined if it is binary or its encoding cannot be told. */
export async function decodeText(bytes: Uint8Array): Promise<string | undefined> {
  const buffer = asBuffer(bytes);
  const order = utf16ByteOrder(buffer);
  if (order) {
    const text = buffer.length % 2 === 0 ? decodeUtf16(buffer.subarray(2), order) : undefined;
    return text?.includes('\0') ? undefined : text;
  }
  if (buffer.subarray(0, BINARY_SNIFF_BYTES).includes(0)) return undefined;
  const body = withoutUtf8Bom(buffer);
  return decodeUtf8(body) ?? (await legacyDecoderFor(body))?.(body);
}

export const decodeUtf8: Decoder = (bytes) => (isUtf8(bytes) ? bytes.toString('utf8') : undefined);

/** For bytes that are not UTF-8. The encoding tables are large, so they load only here. */
export async function legacyDecoderFor(bytes: Buffer): Promise<Decoder | undefined> {
  const { detectLegacyDecoder } = await import('./legacy-encoding.ts');
  return detectLegacyDecoder(bytes);
}

/** A path given as one character for each byte. One that is not UTF-8 is read as Latin-1, which keeps it distinct. */
export function decodePath(raw: string): string {
  return isAscii(raw) ? raw : (decodeUtf8(Buffer.from(raw, 'latin1')) ?? raw);
}

export function isAscii(raw: string): boolean {
  return !/[\x80-\xff]/.test(raw);
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function withoutUtf8Bom(bytes: Buffer): Buffer {
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;
}

export function utf16ByteOrder(bytes: Buffer): 'le' | 'be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'le';
  return bytes[0] === 0xfe && bytes[1] === 0xff ? 'be' : undefined;
}

export function decodeUtf16(bytes: Buffer, order: 'le' | 'be'): string {
  const whole = bytes.subarray(0, bytes.length - (bytes.length % 2));
  return (order === 'le' ? whole : Buffer.from(whole).swap16()).toString('utf16le');
}
