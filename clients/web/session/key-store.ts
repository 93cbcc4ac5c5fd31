// The key is kept in localStorage, so that a link opened in a new tab needs no second sign-in.
import { readStored, writeStored } from '../common/storage.ts';

export interface KeyState {
  key: string | null;
  /** Whether the server refused the key that was held before. */
  wasRefused: boolean;
}

const listeners = new Set<() => void>();
let state: KeyState = { key: readStored('key'), wasRefused: false };

function publish(next: KeyState): void {
  state = next;
  for (const listener of listeners) listener();
}

// Signing in or out in one tab does so in all.
window.addEventListener('storage', () => {
  const key = readStored('key');
  if (key !== state.key) publish({ key, wasRefused: false });
});

export function keyState(): KeyState {
  return state;
}

export function watchKey(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function signIn(key: string): void {
  // Anything else could not be sent in a header.
  if (/^[\x20-\x7e]+$/.test(key)) keep({ key, wasRefused: false });
  else keep({ key: null, wasRefused: true });
}

export function signOut(): void {
  keep({ key: null, wasRefused: false });
}

/** A late answer about an earlier key must not end the session of a newer one. */
export function dropRefusedKey(key: string): void {
  if (key === state.key) keep({ key: null, wasRefused: true });
}

function keep(next: KeyState): void {
  writeStored('key', next.key);
  publish(next);
}

/** Takes `#key=KEY` out of the address, so that it is not bookmarked or passed on with a link. */
export function adoptKeyFromAddress(): void {
  const parts = location.hash.slice(1).split('&');
  const given = parts.find((part) => part.startsWith('key='));
  if (given === undefined) return;
  const rest = parts.filter((part) => part !== given).join('&');
  history.replaceState(null, '', `${location.pathname}${location.search}${rest && `#${rest}`}`);
  const key = new URLSearchParams(given.replaceAll('+', '%2B')).get('key');
  if (key) signIn(key);
}
