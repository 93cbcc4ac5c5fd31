// Replaces the client library's transport, which sends a write up to ten times on a 502 and drops Retry-After.
import type { Projects } from '@gitbeaker/rest';
import type { Refusal } from '../host-api/failures.ts';
import { fetchWhole } from '../host-api/fetch-whole.ts';

type Requester = InstanceType<typeof Projects>['requester'];
type Send = Requester['get'];

export class Refused extends Error implements Refusal {
  constructor(
    readonly status: number,
    readonly reason: string,
    readonly headers: Record<string, string>,
  ) {
    super(reason);
  }
}

export const isNotFound = (error: unknown): error is Refused => error instanceof Refused && error.status === 404;

export function createRequester(baseUrl: string, token: string): Requester {
  const sender =
    (method: string): Send =>
    async (endpoint, { body, searchParams } = {}) => {
      const url = new URL(endpoint, baseUrl.replace(/\/?$/, '/'));
      for (const [name, value] of snakeEntries(searchParams ?? {})) url.searchParams.set(name, String(value));
      const response = await fetchWhole(url, {
        method,
        headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', 'user-agent': 'winnow' },
        body: body && JSON.stringify(Object.fromEntries(snakeEntries(body))),
        // Following one would turn a POST into a GET that succeeds.
        redirect: 'manual',
      });
      const { ok, status } = response;
      const headers = Object.fromEntries(response.headers);
      const text = await response.text();
      if (!ok) throw new Refused(status, text, headers);
      return { status, headers, body: JSON.parse(text) };
    };
  return {
    get: sender('GET'),
    post: sender('POST'),
    put: sender('PUT'),
    patch: sender('PATCH'),
    delete: sender('DELETE'),
  };
}

function snakeEntries(fields: object): [string, unknown][] {
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => [name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`), value]);
}
