import { WinnowError } from '../../core/base/errors.ts';
import { plainHttpUrl } from '../../core/base/http.ts';

/** Addresses under which the service may make requests. An empty list allows nothing. */
export interface AllowList {
  /** The setting that holds it, for messages. */
  name: string;
  prefixes: URL[];
}

/** @param text Addresses such as `https://github.com/acme`, separated by commas or spaces. */
export function parseAllowList(text: string, name: string): AllowList {
  const prefixes = (text.match(/[^\s,]+/g) ?? []).map((entry) => {
    const url = plainHttpUrl(entry);
    if (url && !entry.includes('*')) return url;
    throw new WinnowError(
      'invalid_environment',
      `${name} must list address prefixes such as https://github.com/acme, with no wildcard or password.`,
    );
  });
  return { name, prefixes };
}

/** Returns the parsed address. Request that one, so that what was checked is what is used. */
export function requireAllowed({ name, prefixes }: AllowList, address: string): URL {
  const url = plainHttpUrl(address);
  if (!url) {
    throw new WinnowError(
      'address_not_allowed',
      'An address must begin with https:// or http://, and hold no user name or password.',
    );
  }
  if (prefixes.some((prefix) => isUnder(prefix, url))) return url;
  throw new WinnowError(
    'address_not_allowed',
    `${url.origin} is not allowed at that path. The operator can add it to ${name}.`,
  );
}

function isUnder(prefix: URL, url: URL): boolean {
  const base = prefix.pathname.replace(/(\.git)?\/*$/, '');
  // A server may decode these into a step out of the prefix.
  if (url.origin !== prefix.origin || /%2f|%5c|%25|\.\.;/i.test(url.pathname)) return false;
  return url.pathname.startsWith(base) && /^(\.git)?(\/|$)/.test(url.pathname.slice(base.length));
}
