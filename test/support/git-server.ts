import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface GitServerOptions {
  /** Folders, bare or not, by their path in the address, such as `acme/shop.git`. */
  repositories: Record<string, string>;
  /** Required as the password, or as `user:password` if it has a colon. */
  token?: string;
  /** Git settings for the server. By default it serves any commit by id, as GitHub does. */
  config?: Record<string, string>;
  /** Sees each request first, and returns true if it has answered. */
  intercept?: (request: IncomingMessage, response: ServerResponse) => boolean;
}

/** Serves repositories read-only on loopback, through `git http-backend`. `url` has no final slash. */
export async function startGitServer(options: GitServerOptions) {
  const { repositories, token, config = { 'uploadpack.allowAnySHA1InWant': 'true' }, intercept } = options;
  const requests: { method: string; url: string; authorization: string | undefined }[] = [];
  const server = createServer((request, response) => {
    const { method = 'GET', url = '/', headers } = request;
    requests.push({ method, url, authorization: headers.authorization });
    if (intercept?.(request, response)) return;
    const [, name = '', service = '', query = ''] = /^\/(.+)(\/info\/refs|\/git-upload-pack)\??(.*)$/.exec(url) ?? [];
    const dir = repositories[name] ?? repositories[`${name}.git`];
    if (token !== undefined && !carries(headers.authorization, token)) {
      response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    } else if (dir === undefined) {
      response.writeHead(404).end();
    } else {
      runBackend(request, response, config, { GIT_PROJECT_ROOT: dir, PATH_INFO: service, QUERY_STRING: query });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = async () => {
    server.close();
    server.closeAllConnections();
    await once(server, 'close');
  };
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, close };
}

function carries(authorization: string | undefined, token: string): boolean {
  const pair = Buffer.from(authorization?.replace(/^Basic /, '') ?? '', 'base64').toString();
  return (token.includes(':') ? pair : pair.slice(pair.indexOf(':') + 1)) === token;
}

function runBackend(
  request: IncomingMessage,
  response: ServerResponse,
  config: Record<string, string>,
  location: Record<string, string>,
): void {
  const settings = Object.entries(config).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
  const backend = spawn('git', [...settings, 'http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      ...location,
      PATH: process.env.PATH,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_HTTP_EXPORT_ALL: '1',
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      HTTP_GIT_PROTOCOL: request.headers['git-protocol']?.toString(),
    },
  });
  backend.on('error', () => response.destroy());
  // The backend may answer without reading the request.
  backend.stdin.on('error', () => request.resume());
  request.pipe(backend.stdin);
  response.on('close', () => backend.stdout.destroy());

  let start = Buffer.alloc(0);
  const readHeaders = (chunk: Buffer) => {
    start = Buffer.concat([start, chunk]);
    const end = start.indexOf('\r\n\r\n');
    if (end < 0) return;
    const lines = start.toString('latin1', 0, end).split('\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
    response.writeHead(Number.parseInt(Status, 10), headers).write(start.subarray(end + 4));
    backend.stdout.off('data', readHeaders).pipe(response, { end: false });
  };
  backend.stdout.on('data', readHeaders).on('end', () => response.end());
}
