import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterEach } from '@jest/globals';

const servers = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** @param answer Gives `{ status, headers, body }` for a request's JSON. */
export async function serveJson(answer) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const sent = await json(request);
    calls.push({ url: request.url, headers: request.headers, ...sent });
    const { status = 200, headers, body } = answer(sent, calls.length);
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, calls };
}
