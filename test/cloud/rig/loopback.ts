import { once } from 'node:events';
import { createServer, request } from 'node:http';

/** @param answer Takes a request and its whole body, and gives `{ status, headers, body }`. */
export async function serve(answer) {
  const faults = [];
  const server = createServer({ keepAliveTimeout: 0 }, async (incoming, response) => {
    const body = await incoming.toArray().then(Buffer.concat, () => undefined);
    if (!body) return;
    try {
      const reply = await answer(incoming, body);
      response.writeHead(reply.status, reply.headers).end(reply.body);
    } catch (error) {
      faults.push(error);
      response.writeHead(500).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return {
    port,
    url: `http://127.0.0.1:${port}`,
    /** What `answer` threw, which a client's retry would otherwise hide. */
    faults,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

/** One request on a connection of its own, with no header or encoding added. */
export async function exchange(url, options, body) {
  const [response] = await once(request(url, { ...options, agent: false }).end(body), 'response');
  const { connection: _, ...headers } = response.headers;
  return { status: response.statusCode, headers, body: Buffer.concat(await response.toArray()) };
}
