import { isLoopback } from '../../../contracts/api/server-settings.ts';

/** GitHub's apps need this name. GitHub's and GitLab's access tokens work with any. */
const DEFAULT_USER = 'x-access-token';

/** The header for a request to the repository `target`, where `named` is the one that the caller asked for. */
export function authorizationFor(target: URL, named: URL, tokens: Record<string, string>): string | undefined {
  const token = Object.hasOwn(tokens, target.host) ? tokens[target.host] : undefined;
  if (!token || !isSameRepository(target, named) || !isPrivateChannel(target)) return undefined;
  return `Basic ${Buffer.from(token.includes(':') ? token : `${DEFAULT_USER}:${token}`).toString('base64')}`;
}

export function isSameRepository(a: URL, b: URL): boolean {
  const nameOf = ({ host, pathname }: URL): string => host + pathname.replace(/(\.git)?\/*$/, '');
  return nameOf(a) === nameOf(b);
}

export function isPrivateChannel({ protocol, href }: URL): boolean {
  return protocol === 'https:' || isLoopback(href);
}
