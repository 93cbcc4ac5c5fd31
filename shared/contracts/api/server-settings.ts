// WINNOW_URL and WINNOW_TOKEN. No message quotes either, since a key is easily pasted into the wrong one.
import { WinnowError } from '../../core/base/errors.ts';
import { isWellFormedKey } from '../../core/base/http.ts';

type Environment = Record<string, string | undefined>;

/** Undefined when no server is named. */
export function readServerUrl(env: Environment): string | undefined {
  const address = env.WINNOW_URL?.trim();
  if (!address) return undefined;
  const url = /^https?:\/\//i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
  if (!url) throw badUrl('is not an address. It must begin with https:// or http://');
  if (url.username || url.password) throw badUrl('must hold no user name or password. The key goes in WINNOW_TOKEN');
  const path = url.pathname.replace(/\/+$/, '');
  if (url.search || url.hash || path.endsWith('/v1')) throw badUrl('must be the bare address, without /v1, ? or #');
  return url.origin + path;
}

export function readToken(env: Environment): string | undefined {
  const token = env.WINNOW_TOKEN?.trim() || undefined;
  if (token === undefined || isWellFormedKey(token)) return token;
  throw new WinnowError('invalid_environment', 'WINNOW_TOKEN holds a character that no key has. Copy the key again.');
}

export function requireToken(env: Environment): string {
  const token = readToken(env);
  if (token) return token;
  throw new WinnowError(
    'unauthorized',
    'WINNOW_URL is set, but WINNOW_TOKEN is not. Set it to a key for that server, or unset WINNOW_URL to work on this machine.',
  );
}

export function isLoopback(address: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(address).hostname);
}

function badUrl(fault: string): WinnowError {
  return new WinnowError('invalid_environment', `WINNOW_URL ${fault}.`);
}

/** Of `winnow serve`. */
export const DEFAULT_PORT = 7420;
