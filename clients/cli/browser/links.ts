/** The key goes in the fragment, which a browser sends to no server. */
export function signInLink(address: string, key: string): string {
  return `${address}#key=${encodeURIComponent(key)}`;
}
