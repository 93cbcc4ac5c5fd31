// What every outgoing request asks of its address and its key.

/** Undefined unless it is an HTTP(S) address with no user name or password. */
export function plainHttpUrl(address: string): URL | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}

/** Check this first: fetch would quote an invalid header, key and all, in its error. */
export function isWellFormedKey(key: string): boolean {
  return /^[\x21-\x7e]+$/.test(key);
}
