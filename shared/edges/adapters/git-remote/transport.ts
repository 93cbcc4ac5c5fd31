import { WinnowError } from '../../../core/base/errors.ts';
import { type AllowList, requireAllowed } from '../../../service/deployment/allow-list.ts';
import type { Allowance } from './allowance.ts';
import { authorizationFor, isPrivateChannel, isSameRepository } from './authorization.ts';

export interface RemoteAccess {
  allowed: AllowList;
  /** By URL host, with its port if any. A value may be `user:token`. */
  tokens: Record<string, string>;
}

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
/** Azure DevOps answers 203 with its sign-in page. */
const DENIALS = [203, 401, 403];

/** Git's smart HTTP, to one repository. No error quotes the server, which could echo the token. */
export class Transport {
  private readonly named: URL;
  private current: URL;

  constructor(
    remote: string,
    private readonly access: RemoteAccess,
    private readonly allowance: Allowance,
  ) {
    this.named = requireAllowed(access.allowed, remote);
    this.current = this.named;
  }

  get address(): string {
    return addressOf(this.named);
  }

  advertisement(): AsyncGenerator<Uint8Array> {
    return this.exchange('/info/refs', '?service=git-upload-pack');
  }

  uploadPack(request: string): AsyncGenerator<Uint8Array> {
    return this.exchange('/git-upload-pack', '', request);
  }

  failed(problem: string): WinnowError {
    return new WinnowError('remote_failed', `${this.address} ${problem}. Check that \`git clone\` works with it.`);
  }

  private async *exchange(endpoint: string, query: string, body?: string): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of (await this.follow(endpoint, query, body)).body ?? []) {
        this.allowance.countDownload(chunk.length);
        yield chunk;
      }
    } catch (cause) {
      if (cause instanceof WinnowError) throw cause;
      this.allowance.checkTime();
      const code = (cause as { cause?: { code?: unknown } }).cause?.code;
      throw new WinnowError(
        'remote_unreachable',
        `The connection to ${this.current.host} failed${typeof code === 'string' ? ` (${code})` : ''}. Check the address, and try again.`,
      );
    }
  }

  private async follow(endpoint: string, query: string, body: string | undefined): Promise<Response> {
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const url = requireAllowed(this.access.allowed, addressOf(this.current) + endpoint + query);
      const authorization = authorizationFor(this.current, this.named, this.access.tokens);
      const response = await fetch(url, {
        method: body === undefined ? 'GET' : 'POST',
        headers: {
          // Some hosts speak the protocol only to agents with this prefix.
          'user-agent': 'git/winnow',
          ...(authorization && { authorization }),
          ...(body && {
            'content-type': 'application/x-git-upload-pack-request',
            accept: 'application/x-git-upload-pack-result',
          }),
        },
        body,
        redirect: 'manual',
        signal: this.allowance.signal,
      });
      if (response.status === 200) return response;
      await response.body?.cancel();
      const location = response.headers.get('location');
      if (!REDIRECTS.includes(response.status) || !location || !URL.canParse(location, url.href)) {
        throw this.refusal(response.status, authorization !== undefined);
      }
      const next = requireAllowed(this.access.allowed, new URL(location, url).href);
      if (!next.pathname.endsWith(endpoint)) throw this.failed('redirects to something that is not a repository');
      next.pathname = next.pathname.slice(0, -endpoint.length);
      this.current = next;
    }
    throw this.failed(`redirects more than ${MAX_REDIRECTS} times`);
  }

  private refusal(status: number, sentToken: boolean): WinnowError {
    const advice = this.adviceOnAccess(sentToken);
    if (DENIALS.includes(status)) {
      return new WinnowError('remote_authentication', `${this.address} refused access (HTTP ${status}). ${advice}`);
    }
    if (status === 404 || status === 410) {
      return new WinnowError('remote_not_found', `${this.address} was not found, or is private. ${advice}`);
    }
    if (status === 429 || status >= 500) {
      return new WinnowError('remote_unreachable', `${this.address} answered HTTP ${status}. Try again later.`);
    }
    return this.failed(`answered HTTP ${status}`);
  }

  private adviceOnAccess(sentToken: boolean): string {
    const { host } = this.named;
    if (sentToken) return `Check that the token for ${host} is current and may read this repository.`;
    if (!isSameRepository(this.current, this.named)) {
      return 'It redirects to another repository, where no token is sent. Submit the new address.';
    }
    if (!isPrivateChannel(this.current)) return 'No token is sent over plain http. Use an https address.';
    return `The operator can add a git token for ${host}.`;
  }
}

function addressOf({ origin, pathname }: URL): string {
  return origin + pathname.replace(/\/+$/, '');
}
