// Any page in the user's browser can send requests to loopback, or point a name of its own at it.
import { isLoopback } from '../shared/contracts/api/server-settings.ts';
import { WinnowError } from '../shared/core/base/errors.ts';

const parse = (address: string): URL | undefined => (URL.canParse(address) ? new URL(address) : undefined);

/**
 * Returns a function that says why a request is refused, if it is.
 * @param listenHost The address that the server listens on, by which it may also be called.
 */
export function requestGuard(
  env: NodeJS.ProcessEnv,
  listenHost: string,
): (headers: Headers) => WinnowError | undefined {
  const named = readAllowedHosts(env);
  const own = parse(`http://${/^[^[].*:|^:/.test(listenHost) ? `[${listenHost}]` : listenHost}`)?.hostname;
  return (headers) => {
    const host = parse(`http://${headers.get('host') ?? ''}`);
    if (!host || !(isLoopback(host.href) || host.hostname === own || named.includes(host.hostname))) {
      return new WinnowError(
        'forbidden',
        'This server does not answer to that host name. Its operator can add the name to WINNOW_ALLOWED_HOSTS.',
      );
    }
    if (!headers.has('origin')) return undefined;
    const origin = parse(headers.get('origin') ?? '');
    // A proxy may rewrite Host, but Origin stays the public name. Another port of this machine is another site.
    if (origin && (origin.host === host.host || named.includes(origin.hostname))) return undefined;
    return new WinnowError(
      'forbidden',
      "This server takes no requests from other sites' pages. Behind a proxy, add its name to WINNOW_ALLOWED_HOSTS.",
    );
  };
}

function readAllowedHosts(env: NodeJS.ProcessEnv): string[] {
  const names = (env.WINNOW_ALLOWED_HOSTS ?? '').split(/[\s,]+/).filter(Boolean);
  return names.map((name) => {
    const url = /^([\w.-]+|\[[\da-f:.]+\])$/i.test(name) ? parse(`http://${name}`) : undefined;
    if (url) return url.hostname;
    throw new WinnowError(
      'invalid_environment',
      'WINNOW_ALLOWED_HOSTS must list host names or addresses, such as winnow.example.com, with no scheme, port or *.',
    );
  });
}
