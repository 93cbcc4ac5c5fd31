// The embedded runtime behind a socket and keys.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { problemResponse } from '../functions/api/problems.ts';
import { readToken } from '../shared/api/server-settings.ts';
import { messageOf, WinnowError } from '../shared/errors.ts';
import { requestGuard } from './request-guard.ts';
import { openRuntime } from './runtime.ts';

export interface ServeOptions {
  env: NodeJS.ProcessEnv;
  port: number;
  host: string;
}

export interface RunningServer {
  url: string;
  adminKey: string;
  /** The admin key, if WINNOW_TOKEN gave none. */
  madeKey: string | null;
  hasModel: boolean;
  /** Drops every connection and waits for no review. Once the process ends, those that ran read as interrupted. */
  stop(): Promise<void>;
}

/** One person's laptop needs no limits, but a server spends for whoever holds a key. */
const SERVER_DEFAULTS = { WINNOW_SLOTS: '10', WINNOW_COST_CEILING: '5' };

const TIMEOUTS = {
  /** For receiving a request, which may be a large snapshot on a slow line. */
  requestTimeout: 30 * 60_000,
  /** Longer than proxies keep an idle connection, so that none is closed as it is reused. */
  keepAliveTimeout: 75_000,
};

export async function startServer({ env, port, host }: ServeOptions): Promise<RunningServer> {
  const givenKey = readToken(env);
  const serverKey = givenKey ?? randomBytes(32).toString('hex');
  const refusalOf = requestGuard(env, host);
  const defaults = Object.entries(SERVER_DEFAULTS).filter(([name]) => !env[name]?.trim());
  const runtime = openRuntime({ env: { ...env, ...Object.fromEntries(defaults) }, serverKey });
  const respond = (request: Request): Response | Promise<Response> => {
    const refusal = refusalOf(request.headers);
    return refusal ? problemResponse(refusal, console.error) : runtime.fetch(realRequest(request));
  };
  // The model's SDK and the git client share this process, and expect the real Request and Response.
  const listener = getRequestListener(respond, { overrideGlobalObjects: false });
  const server = createServer(TIMEOUTS, listener);
  try {
    await once(server.listen(port, host.replace(/^\[(.*)\]$/, '$1')), 'listening');
  } catch (error) {
    await runtime.close();
    throw cannotListen(error, host, port);
  }
  const { address, family, port: boundPort } = server.address() as AddressInfo;
  return {
    url: `http://${family === 'IPv6' ? `[${address}]` : address}:${boundPort}`,
    adminKey: serverKey,
    madeKey: givenKey ? null : serverKey,
    hasModel: runtime.hasModel,
    async stop() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

/** The adapter hands over a look-alike, which `new Request` refuses when the body limit wraps a body of unknown size. */
function realRequest({ url, method, headers, body, signal }: Request): Request {
  return new Request(url, { method, headers, body, signal, duplex: 'half' });
}

function cannotListen(error: unknown, host: string, port: number): WinnowError {
  const notHere = `${host} is not an address of this machine. Check --host.`;
  const messages: Record<string, string> = {
    EADDRINUSE: `Port ${port} is in use on ${host}. Stop what is using it, or choose another with --port.`,
    EACCES: `This user may not listen on port ${port}. Choose one above 1023 with --port.`,
    EADDRNOTAVAIL: notHere,
    ENOTFOUND: notHere,
  };
  const known = messages[(error as NodeJS.ErrnoException).code ?? ''];
  return new WinnowError('cannot_listen', known ?? `Cannot listen on ${host}: ${messageOf(error)}.`, { cause: error });
}
