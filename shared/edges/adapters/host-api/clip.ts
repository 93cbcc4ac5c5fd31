const ELLIPSIS = '…';

/** Hosts document their limits in characters and enforce some in bytes. Bytes satisfy both. */
export function clip(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes - Buffer.byteLength(ELLIPSIS)));
  return text.slice(0, read) + ELLIPSIS;
}
